"""Serve the player's files, and Plotly from its installed package, so that no network is needed."""

import gzip
import hashlib
import threading
from importlib.resources import files
from pathlib import Path

import streamlit as st
from cachetools import cached
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import BaseRoute, Route

from lab.player import shortcut

WEB = Path(__file__).parent / "web"
PLOTLY = Path(str(files("plotly") / "package_data"))
MODULES = sorted(file.name for file in WEB.glob("*.js"))
# Of two rules that weigh the same, the later wins.
SHEETS = "colours", "panels", "tree", "sheet", "transport", "editor", "modes", "show"
# A new address for each version, so that a browser never mixes old modules with new ones.
VERSION = hashlib.sha256(
    repr([file.stat().st_mtime for file in (*sorted(WEB.iterdir()), PLOTLY)]).encode()
).hexdigest()[:10]
FOREVER = {"Cache-Control": "max-age=31536000, immutable"}


def address() -> str:
    base = st.get_option("server.baseUrlPath").strip("/")
    return f"/{base}/lens/{VERSION}" if base else f"/lens/{VERSION}"


def styles() -> str:
    return "".join((WEB / f"{name}.css").read_text(encoding="utf-8") for name in SHEETS)


def routes() -> list[BaseRoute]:
    return [
        Route(f"{address()}/player/{{name}}", _module),
        Route(
            f"{address()}/styles.css", lambda _request: Response(styles(), 200, FOREVER, "text/css")
        ),
        Route(f"{address()}/run", shortcut.serve),
        Route(f"{address()}/plotly/plotly.min.js", _plotly),
    ]


def _module(request: Request) -> Response:
    """Cached for good, or a browser would ask about each of them again on every visit."""
    if (name := request.path_params["name"]) not in MODULES:
        return Response(status_code=404)
    return Response((WEB / name).read_bytes(), 200, FOREVER, "text/javascript")


def _plotly(request: Request) -> Response:
    """Streamlit would compress these megabytes again for each visitor, while all others wait."""
    file = PLOTLY / "plotly.min.js"
    headers = FOREVER | {"Vary": "Accept-Encoding"}
    if "gzip" not in request.headers.get("Accept-Encoding", ""):
        return FileResponse(file, headers=headers)
    return Response(_packed(file), 200, headers | {"Content-Encoding": "gzip"}, "text/javascript")


@cached({}, condition=threading.Condition())
def _packed(file: Path) -> bytes:
    return gzip.compress(file.read_bytes(), 5)
