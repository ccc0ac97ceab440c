"""The key that shows a visitor to be at this computer.

An address cannot show that, since a proxy that adds no header makes every visitor look local. The key is in a link
that only the terminal gets, and following that link puts it in a cookie.
"""

import hmac
import os
import secrets

import streamlit as st
from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from streamlit.cli_util import open_browser

COOKIE = "steward_key"
KEY = os.environ.setdefault("STEWARD_LINK_KEY", secrets.token_urlsafe(24))  # so that it outlives a reload of the code
NEEDED = "This reaches real data, so open Steward through the link that its terminal shows."


class KeyCookie(BaseHTTPMiddleware):
    async def dispatch(self, request: Request, call_next: RequestResponseEndpoint) -> Response:
        if not _is_key(request.query_params.get("key")):
            return await call_next(request)
        response = RedirectResponse(".")
        response.set_cookie(COOKIE, KEY, httponly=True, samesite="lax")
        return response


def has_key() -> bool:
    return _is_key(st.context.cookies.get(COOKIE))


@st.cache_resource(show_spinner=False)  # once for the whole server
def offer_link() -> None:
    """Show the link in the terminal, and open it in this computer's browser."""
    path = st.get_option("server.baseUrlPath").strip("/")
    link = f"http://localhost:{st.get_option('server.port')}/{path and f'{path}/'}?key={KEY}"
    print(f"\n  To reach your own data, open {link}\n", flush=True)
    if not st.get_option("server.headless"):
        open_browser(link)


def _is_key(given: object) -> bool:
    return bool(KEY) and isinstance(given, str) and hmac.compare_digest(given.encode(), KEY.encode())
