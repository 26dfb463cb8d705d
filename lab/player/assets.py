"""Serve the player's files, and Plotly from its installed package, so that no network is needed."""

import hashlib
from importlib.resources import files
from pathlib import Path

import streamlit as st
from starlette.routing import BaseRoute, Mount
from starlette.staticfiles import StaticFiles

WEB = Path(__file__).parent / "web"
PLOTLY = Path(str(files("plotly") / "package_data"))
MODULES = sorted(file.name for file in WEB.glob("*.js"))
# A new address for each version, so that a browser never mixes old modules with new ones.
VERSION = hashlib.sha256(
    repr([file.stat().st_mtime for file in (*sorted(WEB.iterdir()), PLOTLY)]).encode()
).hexdigest()[:10]


def address() -> str:
    base = st.get_option("server.baseUrlPath").strip("/")
    return f"/{base}/lens/{VERSION}" if base else f"/lens/{VERSION}"


def styles() -> str:
    return "".join((WEB / name).read_text(encoding="utf-8") for name in ("player.css", "show.css"))


def routes() -> list[BaseRoute]:
    return [
        Mount(f"{address()}/player", StaticFiles(directory=WEB)),
        Mount(f"{address()}/plotly", StaticFiles(directory=PLOTLY)),
    ]
