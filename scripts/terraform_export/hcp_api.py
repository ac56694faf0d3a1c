"""Reads from the API of HCP Terraform or Terraform Enterprise. It sends nothing but GET.

A download URL lets anyone fetch a state, so no message here has a URL, nor the text of an error that could quote one.
"""
from __future__ import annotations

import http.client
import json
import os
import re
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.error import URLError
from urllib.parse import urljoin, urlsplit
from urllib.request import HTTPHandler, HTTPSHandler, OpenerDirector, ProxyHandler, Request

from .errors import ExportError

LOOPBACK = ("localhost", "127.0.0.1", "::1")
SECONDS_BETWEEN_REQUESTS = 1 / 25  # The limit is 30 a second.
MAX_WAIT_SECONDS = 60.0
MAX_REDIRECTS = 10
REDIRECTS = (301, 302, 303, 307, 308)
RETRIES = {429: 10, 500: 2, 502: 2, 503: 2, 504: 2}  # by status


def origin(url: str) -> tuple[str, str, int]:
    parts = urlsplit(url)
    return parts.scheme, parts.hostname or "", parts.port or (443 if parts.scheme == "https" else 80)


def is_private(url: str) -> bool:
    """Whether a token and a state can travel there unseen."""
    scheme, host, _ = origin(url)
    return scheme == "https" or (scheme == "http" and host in LOOPBACK)


def stored_token(host: str) -> str:
    """The one that `terraform login` saved."""
    path = Path.home() / ".terraform.d" / "credentials.tfrc.json"
    try:
        return str(json.loads(path.read_bytes())["credentials"][host]["token"])
    except (FileNotFoundError, KeyError):
        return ""
    except (ValueError, TypeError):
        raise ExportError(f"{path} is not a file of credentials: run `terraform login {host}`") from None


def find_token(host: str) -> str:
    # In the name of a variable, Terraform takes `__` for a hyphen and `_` for a dot.
    by_host = {name.removeprefix("TF_TOKEN_").replace("__", "-").replace("_", ".").lower(): value
               for name, value in os.environ.items() if name.startswith("TF_TOKEN_")}
    token = (os.environ.get("TFE_TOKEN") or by_host.get(host) or stored_token(host)).strip()
    if not token:
        raise ExportError(f"there is no token for {host}: set TFE_TOKEN, or run `terraform login {host}`")
    if not re.fullmatch(r"[!-~]+", token):
        raise ExportError(f"the token for {host} has a character that no token has")
    return token


def seconds_to_wait(reset: str) -> float:
    return min(float(reset), MAX_WAIT_SECONDS) if re.fullmatch(r"\d+(\.\d+)?", reset) else 1.0


class Api:
    """One host's API, which several threads may share. `what` names in words the thing that is asked for."""

    def __init__(self, address: str, timeout: float) -> None:
        try:
            parts = urlsplit(address if "://" in address else f"https://{address}")
            self.host = parts.netloc.lower()
            self.base = f"{parts.scheme}://{self.host}/api/v2/"
            is_usable = bool(parts.hostname) and "@" not in self.host and is_private(self.base)
        except ValueError:
            is_usable = False
        if not is_usable:
            raise ExportError("--hcp-host must be a host name or an https:// address; http:// is for loopback only")
        self.token, self.timeout = find_token(self.host.removesuffix(":443")), timeout
        self.turn = threading.Lock()
        # urllib's usual opener would follow a redirect to any host with the token.
        self.opener = OpenerDirector()
        for handler in (HTTPHandler(), HTTPSHandler(), *([ProxyHandler()] if parts.scheme == "https" else [])):
            self.opener.add_handler(handler)

    def pause(self, seconds: float) -> None:
        """The rate limit is on the token, so this holds back every thread."""
        with self.turn:
            time.sleep(seconds)

    def request(self, url: str) -> tuple[int, http.client.HTTPMessage, bytes]:
        headers = {"User-Agent": "tfreach-export"}
        if origin(url) == origin(self.base):
            headers["Authorization"] = f"Bearer {self.token}"
            self.pause(SECONDS_BETWEEN_REQUESTS)
        attempts = 0
        while True:
            with self.opener.open(Request(url, headers=headers), timeout=self.timeout) as response:
                if attempts >= RETRIES.get(response.status, 0):
                    return response.status, response.headers, response.read()
            attempts += 1
            self.pause(seconds_to_wait(response.headers.get("X-RateLimit-Reset", "")))

    def download(self, link: str, what: str) -> bytes | None:
        """None for 404, which the API also gives for what is forbidden, and for 204, which means not ready."""
        url = self.base
        for _ in range(MAX_REDIRECTS):
            try:
                url = urljoin(url, link)
                if not is_private(url) or (url.startswith("http:") and self.base.startswith("https:")):
                    raise ExportError(f"{what} is at an address that is not https")
                status, headers, body = self.request(url)
            except (OSError, ValueError, http.client.HTTPException) as error:
                cause = error.reason if isinstance(error, URLError) else error
                reason = getattr(cause, "strerror", None) or type(cause).__name__
                raise ExportError(f"{what} could not be fetched: {reason}") from None
            if status in (200, 204, 404):
                return body if status == 200 else None
            if status not in REDIRECTS or "Location" not in headers:
                remedy = f": check the token for {self.host}" if status in (401, 403) else ""
                raise ExportError(f"{what} could not be fetched: status {status}{remedy}")
            link = headers["Location"]
        raise ExportError(f"{what} could not be fetched: too many redirects")

    def document(self, link: str, what: str) -> dict[str, Any]:
        """Empty where `download` gives None."""
        body = self.download(link, what)
        try:
            return {} if body is None else {"data": None, **json.loads(body)}
        except (ValueError, TypeError):
            raise ExportError(f"{what} is not JSON: is {self.host} the host of the API?") from None

    def items(self, link: str, what: str) -> Iterator[Any]:
        """Those of every page. A page that is missing is an error, since part of a list would pass for all of it."""
        seen = set()
        while link:
            if link in seen:
                raise ExportError(f"the pages of {what} go round in a circle")
            seen.add(link)
            page = self.document(link, what)
            if not isinstance(page.get("data"), list):
                raise ExportError(f"{what} was not found at {self.host}, or the token may not read it")
            yield from page["data"]
            following = member(page, "links", "next")
            link = urljoin(urljoin(self.base, link), str(following)) if following else ""


def member(document: Any, *path: str) -> Any:
    """None where a step is missing."""
    for name in path:
        document = document.get(name) if isinstance(document, dict) else None
    return document
