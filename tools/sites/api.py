"""A small REST client."""

import json
from typing import Any
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

direct = build_opener(ProxyHandler({}))


class Refused(Exception):
    def __init__(self, status: int, body: str) -> None:
        super().__init__(f"{status}: {body}")
        self.status = status


class Api:
    def __init__(self, url: str, token: str = "") -> None:
        self.url, self.token = url, token

    def sign_up(self, username: str, password: str) -> "Api":
        return Api(self.url, self.post("accounts/", username=username, password=password)["token"])

    def get(self, path: str) -> Any:
        return self._call("GET", path, None)

    def post(self, path: str, /, **body: Any) -> Any:
        return self._call("POST", path, json.dumps(body).encode())

    def put(self, path: str, /, **body: Any) -> Any:
        return self._call("PUT", path, json.dumps(body).encode())

    @property
    def headers(self) -> dict[str, str]:
        return {"Authorization": f"Token {self.token}"} if self.token else {}

    def _call(self, method: str, path: str, body: bytes | None) -> Any:
        headers = {"Content-Type": "application/json"} | self.headers
        request = Request(f"{self.url}/api/v1/{path}", body, headers, method=method)
        try:
            with direct.open(request, timeout=120) as response:
                return json.loads(response.read() or "null")
        except HTTPError as error:
            raise Refused(error.code, error.read().decode()) from None
