"""Requests to satim. Odoo's own helper logs each body, which would hold secrets and customers' details."""

import logging
from typing import Any

import requests

Json = dict[str, Any]

# Seconds to connect, and to wait for the reply. A refund waits for the gateway.
TIMEOUT = (5, 30)

_logger = logging.getLogger(__name__)


class ApiError(Exception):
    pass


class NoAnswer(ApiError):
    """The request may or may not have taken effect."""


class Refused(ApiError):
    """satim itself said no, and did nothing for this request."""

    def __init__(self, status: int, problem: Json) -> None:
        super().__init__(problem.get("detail") or problem["code"])
        self.status = status
        self.field: str = problem.get("field") or ""


def amount_text(dinars: float) -> str:
    return f"{dinars:.2f}"


class Client:
    def __init__(self, url: str, key: str) -> None:
        self._url = url
        self._key = key

    def get(self, path: str, **query: str) -> Json:
        return self._send("GET", path, params=query)

    def post(self, path: str, body: Json, idempotency_key: str | None = None) -> Json:
        headers = {"Idempotency-Key": idempotency_key} if idempotency_key else {}
        return self._send("POST", path, json=body, headers=headers)

    def delete(self, path: str) -> None:
        self._send("DELETE", path)

    def _authorize(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        # Given as `auth`, so that a .netrc file cannot replace it.
        request.headers["Authorization"] = f"Bearer {self._key}"
        return request

    def _send(self, method: str, path: str, **options: Any) -> Json:
        try:
            response = requests.request(
                method,
                f"{self._url}/v1/{path}",
                auth=self._authorize,
                timeout=TIMEOUT,
                allow_redirects=False,
                **options,
            )
        except requests.RequestException as error:
            cause = type(error).__name__
            _logger.warning("%s %s: %s", method, path, cause)
            raise NoAnswer(cause) from None

        status = response.status_code
        _logger.info("%s %s: HTTP %s", method, path, status)
        if status == 204:
            return {}
        try:
            body = response.json()
        except ValueError:
            body = None
        if isinstance(body, dict):
            if 200 <= status < 300:
                return body
            if 400 <= status < 500 and status != 429 and "code" in body:
                raise Refused(status, body)
        raise NoAnswer(f"HTTP {status}")
