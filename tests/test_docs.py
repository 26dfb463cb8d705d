import re
from pathlib import Path

import pytest

from lab.stage import topic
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


def test_links_between_pages_lead_somewhere():
    for page in [*DOCS.glob("*.md"), DOCS.parent / "README.md"]:
        for target in re.findall(r"\]\(([\w./-]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"


def test_the_class_plan_names_real_scenes_and_presets():
    links = re.findall(
        r"`/([\w-]+)\?scene=([\w-]+)(.*?)`", (DOCS / "teaching.md").read_text("utf-8")
    )
    assert links
    for address, scene, rest in links:
        assert topic.load(address, scene).broken or "broken" not in rest
