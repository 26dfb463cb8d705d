from lab.data import recipes
from lab.data.loaded import Upload
from lab.keeping import work
from lab.keeping.served import SERVED, Served

CURVE = "curve~00002s5k5k008c5k"
FILE = Upload("own.csv", b"x,target\n1,2\n2,5\n3,1\n4,9\n5,3\n")


def test_a_drawing_takes_a_files_place_only_when_asked(visit):
    own = work.read(FILE).table
    app, scene = visit("data", own, drawing=CURVE)
    assert scene["pad"]["edits"] == "0.0.0_0.100.200_0.200.0_0.300.200"
    assert app.session_state["visit"].table is own
    next(each for each in app.button if each.label == "Use the drawing instead").click().run()
    assert app.session_state["visit"].table.code == f"{CURVE}~1~number~~"


def test_a_sample_closes_the_drawing(visit):
    app, scene = visit("data", recipes.read(f"{CURVE}~1~number~~"), drawing=CURVE)
    assert scene["pad"]
    app.selectbox(key="sample").select("four").run()
    assert app.session_state["visit"].table.code.startswith("four~")
    assert not app.get("bidi_component")


def test_a_link_that_was_cut_short_says_so(visit):
    app, _scene = visit("linear-regression", data=CURVE[:-1])
    assert "cut short" in app.warning[0].value


def test_a_served_file_offers_no_editing(visit, monkeypatch):
    monkeypatch.setitem(SERVED, FILE.name, Served(FILE))
    assert "pad" not in visit("linear-regression", data=FILE.name)[1]
    assert "pad" in visit("linear-regression", data="four")[1]
