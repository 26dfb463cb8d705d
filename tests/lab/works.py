"""A visit with something in every part that is saved."""

from dataclasses import replace
from functools import cache

from lab.compare import contenders
from lab.compare.decisions import Policy
from lab.data.loaded import Upload
from lab.data.roles import Roles, Task
from lab.data.table import Kind, Reading
from lab.keeping import archive, work
from lab.models.brought import bring
from lab.visit import Answer, Visit
from tests.lab.models.files import stump, xgboost_file

SHOPS = b"shop;day;price;zip;sort\n" + b"".join(
    b"s%d;0%d/0%d/2024;%d,5;%d;%s\n"
    % (n % 4, n % 9 + 1, n % 7 + 1, n * n % 31, 1000 + n % 3, [b"oak", b"ash", b"elm"][n % 3])
    for n in range(40)
)
ASKED = Reading(date_order="day", missing=("0,5",), kinds={"zip": Kind.CATEGORY})
ROLES = Roles("sort", Task.BINARY, frozenset({"zip"}), "elm")
LINE_UP = "gbm~max_depth:2,xgboost~learning_rate:0.05~max_depth:4~trials:10,mean"


def worked():
    visit = Visit()
    visit.load(replace(work.read(Upload("shops.csv", SHOPS, ASKED)).table, roles=ROLES))
    visit.line_up = contenders.write(contenders.named(LINE_UP))
    visit.tuned, visit.deciding = {"gbm": "gbm~max_depth:5~trials:10"}, "auc"
    visit.splits["mine"] = Answer("day", frozenset({"day"}))
    visit.policies["mine", "sort"] = Policy(miss=5, threshold=0.17, yes=0)
    visit.second = Upload("../../new.csv", SHOPS[:200], Reading(separator=";"))
    model = bring(xgboost_file(["cost"], [stump(0, 10)]), "model.json")
    visit.model = replace(model, held=Upload("held.csv", SHOPS[:300]), chosen={"cost": "price"})
    return visit


def saved(visit):
    return archive.write(work.pack(work.of(visit, visit.table)))


@cache
def saved_work():
    return saved(worked())
