import pytest

from lab.data import drawing, recipes
from lab.data.drawing import Drawing
from lab.data.loaded import Upload
from lab.data.roles import Task
from lab.keeping import archive, work

CLASSES = "classes~0a0b1rsrs0a0a01c0c02~2~multiclass~~"
CURVE = "curve~00002s5k5k008c5k~1~number~~"


def test_the_stored_format_does_not_change():
    painted, sketched = recipes.read(CLASSES), recipes.read(CURVE)
    assert painted.table.frame.to_dict("list") == {
        "x₁": [0.1, 10, 3.6, 4.32],
        "x₂": [0.11, 10, 3.6, 4.32],
        "class": ["B", "A", "B", "C"],
    }
    assert sketched.table.frame.to_dict("list") == {"x": [0, 1, 2, 3], "y": [0, 2, 0, 2]}
    assert (painted.code, sketched.code) == (CLASSES, CURVE)
    assert not painted.dataset.private
    assert sketched.origin.load()[1].task is Task.NUMBER  # though it has only two heights


def test_saved_work_keeps_it():
    saved = archive.write(work.pack(work.Work(recipes.read(CLASSES))))
    assert work.read(Upload("work.zip", saved)).table.code == CLASSES


def test_the_largest_drawing_makes_a_short_link():
    full = Drawing("classes").redrawn("_".join(f"0.{n}.1000.{n % 4}" for n in range(999)))
    assert len(full.points) == drawing.MOST
    assert len(full.code) < 1_800
    assert drawing.read(full.code) == full
    assert not drawing.read(full.code + "00000")


@pytest.mark.parametrize(
    "code",
    [
        *(CLASSES[:cut] for cut in (7, 8, 20, 28, 35)),
        *(CLASSES.replace("rsrs0", bad) for bad in ("rtrs0", "rsrs4", "rsrs", "-1rs0", "٣1rs0")),
        CLASSES.replace("~2~", "~7~"),
        "classes~~2~binary~~",
        "classes~0a0b0rsrs0a0a00c0c00~2~binary~~",
        "curve~0000005k0000008c~1~number~~",
    ],
)
def test_a_damaged_or_useless_code_is_no_table(code):
    assert recipes.read(code) is None
