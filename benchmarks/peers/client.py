"""One person's connection to a tool. It is lighter than `requests`, whose own time would hide that of a quick call."""

import json
from http.cookies import SimpleCookie
from urllib.parse import urlencode

import urllib3

HOST = "127.0.0.1"
TIMEOUT_SECONDS = 300


class CallError(Exception):
    """The tool refused a call, or did not answer it."""


class Client:
    def __init__(self, port: int, headers: dict[str, str] | None = None, keep_alive: bool = True):
        self.port, self.headers, self.keep_alive = port, headers or {}, keep_alive
        self.cookies: dict[str, str] = {}
        self._connection = None

    def get(self, path: str, **query) -> urllib3.BaseHTTPResponse:
        return self._call("GET", f"{path}?{urlencode(query)}" if query else path)

    def post(self, path: str, body=None, headers: dict[str, str] | None = None) -> urllib3.BaseHTTPResponse:
        """The body is sent as JSON. Bytes are taken to be that already."""
        content = body if isinstance(body, bytes) else json.dumps(body or {}).encode()
        return self._call("POST", path, content, "application/json", headers)

    def put(self, path: str, body) -> urllib3.BaseHTTPResponse:
        return self._call("PUT", path, json.dumps(body).encode(), "application/json")

    def patch(self, path: str, body) -> urllib3.BaseHTTPResponse:
        return self._call("PATCH", path, json.dumps(body).encode(), "application/json")

    def delete(self, path: str) -> urllib3.BaseHTTPResponse:
        return self._call("DELETE", path)

    def submit(self, path: str, fields: dict) -> urllib3.BaseHTTPResponse:
        """Posts a form. A file is a pair of its name and content."""
        return self._call("POST", path, *urllib3.encode_multipart_formdata(fields))

    def submit_django_form(self, path: str, fields: dict) -> None:
        self.get(path)
        if self.submit(path, fields | {"csrfmiddlewaretoken": self.cookies["csrftoken"]}).status != 302:
            raise CallError(f"The form at {path} was not accepted")

    def _call(self, method, path, body=None, content_type=None, extra_headers=None):
        headers = self.headers | (extra_headers or {})
        if content_type:
            headers["Content-Type"] = content_type
        if self.cookies:
            headers["Cookie"] = "; ".join(map("=".join, self.cookies.items()))
        if not (self._connection and self.keep_alive):
            self._connection = urllib3.HTTPConnectionPool(HOST, self.port, timeout=TIMEOUT_SECONDS, retries=False)
        try:
            response = self._connection.urlopen(method, path, body, headers, redirect=False)
        except urllib3.exceptions.HTTPError as error:
            raise CallError(f"{method} {path}: {error}") from error
        if response.status >= 400:
            raise CallError(f"{method} {path}: {response.status} {response.data[:300].decode(errors='replace')}")
        for line in response.headers.getlist("Set-Cookie"):
            self.cookies |= {name: cookie.coded_value for name, cookie in SimpleCookie(line).items()}
        return response
