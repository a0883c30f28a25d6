"""Who is asking, on a shared server. A random cookie tells browsers apart; there are no accounts."""

import hashlib
import re
import secrets

import streamlit as st

from crosstopic_app.state.server import shared_mode

_COOKIE = "crosstopic_visitor"
_SCRIPT = """<script>
document.cookie = "{name}={token}; path=/; max-age=31536000; samesite=lax"
    + (location.protocol === "https:" ? "; secure" : "");
</script>"""


def visitor() -> str | None:
    """The owner of this browser's projects. None on a private server, where all projects are the user's."""
    return hashlib.sha256(_token().encode()).hexdigest() if shared_mode() else None


def set_cookie() -> None:
    if shared_mode():
        st.sidebar.html(_SCRIPT.format(name=_COOKIE, token=_token()), unsafe_allow_javascript=True)


def _token() -> str:
    if _COOKIE not in st.session_state:
        sent = str(st.context.cookies.get(_COOKIE, ""))
        st.session_state[_COOKIE] = sent if re.fullmatch("[0-9a-f]{32}", sent) else secrets.token_hex(16)
    return st.session_state[_COOKIE]
