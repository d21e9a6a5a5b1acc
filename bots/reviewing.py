def run_review(review_id: int, version: int) -> None:
    raise NotImplementedError
