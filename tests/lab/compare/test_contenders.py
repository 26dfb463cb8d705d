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
    assert len(contenders.read(",".join(["gbm"] * 99))) == 6
