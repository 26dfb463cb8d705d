from lab.compare import contenders
from lab.compare.contenders import contender


def test_a_line_up_survives_its_address_and_bad_values_are_held_in_range():
    line_up = (
        contender("gbm", {"max_depth": 5, "loss": "huber"}),
        contender("catboost", {"boosting_type": "Ordered"}),
    )
    assert contenders.read(contenders.write(line_up)) == line_up
    first, _ = contenders.read("gbm~max_depth:1e9~subsample:nan~learning_rate:x~eval:1,nothing")
    assert dict(first.changes) == {"max_depth": 8, "subsample": 0.05}
    assert len(contenders.read(",".join(["gbm"] * 99))) == 8


def test_a_contender_is_named_by_what_differs():
    def names(text):
        return contenders.names(contenders.named(text), False)

    assert names("xgboost,xgboost~max_depth:2") == ["XGBoost", "XGBoost, depth 2"]
    assert names("gbm~subsample:0.5~max_depth:2,gbm~subsample:0.5~max_depth:5") == [
        "GBM, depth 2",
        "GBM, depth 5",
    ]
    assert names("gbm,gbm") == ["GBM (1)", "GBM (2)"]


def test_a_learner_keeps_its_colour_and_no_two_contenders_share_one():
    usual = dict(zip(contenders.USUAL, contenders.colours(contenders.USUAL), strict=True))
    for text in (
        "catboost,gbm",
        "gbm~max_depth:1,sgd,catboost,gbm",
        "gbm~max_depth:1," * 7 + "gbm",
    ):
        colours = contenders.colours(line_up := contenders.read(text))
        assert len(set(colours)) == len(line_up)
        assert all(usual.get(each, own) == own for each, own in zip(line_up, colours, strict=True))
