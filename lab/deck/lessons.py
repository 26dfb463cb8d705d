"""A scene's lesson as HTML. Its formulas become MathML, which a browser draws with no script."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from lab.course import Stop
from lab.stage import glossary, topic


def html(stop: Stop) -> dict[str, Any]:
    render = _renderer()
    return {
        "lead": render(glossary.marked(topic.load(*stop).lead)),
        "sections": [
            [title, render(glossary.marked(text))]
            for title, text in topic.sections(topic.folder(*stop))
        ],
    }


@cache
def _renderer() -> Callable[[str], str]:
    # Imported here, so that the app does not start more slowly for the sake of one download.
    from markdown_it import MarkdownIt
    from math_core import LatexToMathML
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    def formula(latex: str, options: Mapping[str, Any]) -> str:
        return LatexToMathML().convert_with_local_state(latex, displaystyle=options["display_mode"])

    return MarkdownIt("js-default").use(dollarmath_plugin, renderer=formula).render
