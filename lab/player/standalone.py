"""One HTML file with the player, Plotly and any number of runs. `web/show.js` plays it."""

import base64
import json
import re
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path

import streamlit as st

from lab.player import assets
from lab.player.channels import Json
from lab.text import language

CONFIG = Path(__file__).parents[2] / ".streamlit/config.toml"
FONTS = Path(st.__file__).parent / "static/static/media"


def page(slides: Sequence[Json], links: Mapping[str, str]) -> str:
    # An embedded module has no folder, so each finds the others by name, through an import map.
    imports = {
        name: _embedded((assets.WEB / name).read_bytes().replace(b'from "./', b'from "'))
        for name in assets.MODULES
    }
    # With no "<" left in it, a user's words cannot end the script that holds them.
    data = json.dumps({"slides": slides, "links": links}).replace("<", "\\u003c")
    return f"""<!doctype html><html lang="{language.get()}"><meta charset="utf-8">
<meta name="viewport" content="width=device-width"><title>Gradient Lens</title>
<link rel="icon" href="data:,"><style>{_theme()}{assets.styles()}</style>
<body class="gl-saved"><main></main>
<script type="importmap">{json.dumps({"imports": imports})}</script>
<script type="application/json" id="data">{data}</script>
<script src="{_embedded((assets.PLOTLY / "plotly.min.js").read_bytes())}"></script>
<script type="module">import {{ start }} from "show.js"; start();</script></html>"""


def _embedded(content: bytes, kind: str = "text/javascript;charset=utf-8") -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def _theme() -> str:
    """The app's font, and its colours for a light and a dark screen."""
    font = _embedded(next(FONTS.glob("SourceSansVF-Upright*.woff2")).read_bytes(), "font/woff2")
    themes = tomllib.loads(CONFIG.read_text(encoding="utf-8"))["theme"]
    light, dark = (
        "".join(
            f"--st-{re.sub('(?=[A-Z])', '-', name).lower()}: {colour};"
            for name, colour in themes[look].items()
        )
        for look in ("light", "dark")
    )
    return f"""@font-face {{ font-family: Lens; font-weight: 200 900; src: url({font}); }}
:root {{ --st-font: Lens, sans-serif; {light} }}
@media (prefers-color-scheme: dark) {{ :root {{ color-scheme: dark; {dark} }} }}"""
