"""The cookie that tells one browser from another."""

import json
import secrets

import streamlit as st
from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import Response

COOKIE = "steward_visitor"
HEADER = "Steward-Visitor"  # a browser lets only Steward's own pages send it


class VisitorCookie(BaseHTTPMiddleware):
    async def dispatch(self, request: Request, call_next: RequestResponseEndpoint) -> Response:
        response = await call_next(request)
        is_newcomer = not request.cookies.get(COOKIE) and "text/html" in request.headers.get("accept", "")
        if is_newcomer or HEADER in request.headers:
            token = request.headers.get(HEADER) or secrets.token_urlsafe(24)
            secure = request.headers.get("x-forwarded-proto", request.url.scheme) == "https"
            response.set_cookie(COOKIE, token, httponly=True, samesite="lax", secure=secure)
        return response


def keep_in_cookie(token: str) -> None:
    """A page talks over a WebSocket, which cannot set a cookie. So after a login, the browser asks for it."""
    if st.context.cookies.get(COOKIE) != token:
        options = json.dumps({"headers": {HEADER: token}, "cache": "no-store"})
        st.html(f"<script>fetch('.', {options})</script>", unsafe_allow_javascript=True)
