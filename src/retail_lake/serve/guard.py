"""Who may ask. On loopback the danger is a web page in the user's own browser; elsewhere it is anyone."""

import hmac
import re
from ipaddress import ip_address

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from retail_lake.lakehouse.errors import SettingsError

TOKEN_VARIABLE = "RETAIL_LAKE_TOKEN"
SHORTEST_TOKEN = 16

SAFETY_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def token_for(host: str, token: str | None) -> str | None:
    """The token that requests must carry, if any."""
    if not token and is_loopback(host):
        return None
    if not token or not re.fullmatch(f"[!-~]{{{SHORTEST_TOKEN},}}", token):
        problem = f"{TOKEN_VARIABLE} is too weak" if token else f"Serving on {host} lets other machines in"
        raise SettingsError(
            f"{problem}: set {TOKEN_VARIABLE} to a secret of {SHORTEST_TOKEN} or more ASCII characters, with no spaces."
        )
    return token


def _is_cross_site(headers: Headers) -> bool:
    # The browser's own verdict holds behind a proxy too, where Host may have been rewritten.
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    return "origin" in headers and headers["origin"].partition("://")[2] != headers.get("host")


def _refusal(path: str, headers: Headers, token: str | None) -> JSONResponse | None:
    if token is None:
        # A page can point its own domain at 127.0.0.1, and then read as a same-site page would. Its Host gives it away.
        if not is_loopback(re.sub(r":\d+$", "", headers.get("host", "")).strip("[]")):
            detail = f"The Host header is not this machine's. To serve under another name, set {TOKEN_VARIABLE}."
            return JSONResponse({"detail": detail}, 403)
    elif path.startswith("/api/"):
        scheme, _, given = headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not hmac.compare_digest(given.encode(), token.encode()):
            detail = "This server needs its token, as `Authorization: Bearer TOKEN`."
            return JSONResponse({"detail": detail}, 401, {"WWW-Authenticate": "Bearer"})
    if path.startswith("/api/admin/") and _is_cross_site(headers):
        return JSONResponse({"detail": "Admin routes refuse a request from another site."}, 403)
    return None


class Guard:
    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app = app
        self._token = token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return

        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(SAFETY_HEADERS)
                # The bundle's files are named by their content, so only they may be kept.
                is_asset = scope["path"].startswith("/assets/") and message["status"] < 400
                headers["Cache-Control"] = "max-age=31536000, immutable" if is_asset else "no-store"
            await send(message)

        answer = _refusal(scope["path"], Headers(scope=scope), self._token) or self._app
        await answer(scope, receive, send_safely)
