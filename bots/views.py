def review_panel(request, match):
    return ""
