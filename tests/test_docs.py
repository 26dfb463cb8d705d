import re
from pathlib import Path

import pytest

from tools.driver import scenes

DOCS = Path(__file__).parent.parent / "docs"
EXAMPLES = [
    example
    for page in sorted(DOCS.glob("*.md"))
    for example in re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.S)
]


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_examples_run(example):
    assert "assert" in example
    exec(example, {})


def test_the_manual_lists_every_scene():
    manual = (DOCS / "using.md").read_text(encoding="utf-8")
    for address, scene in scenes():
        assert re.search(rf"`/{address}` \|.*`{scene}`", manual)
