"""Tell a model's file by its contents, and decode it. A pickle is never loaded."""

import json
import re
import subprocess
import sys
from importlib.util import find_spec
from typing import Any

import ubjson

from lab.models.saved import ModelError, sound
from lab.text import _

SAVING = {
    "XGBoost": 'model.save_model("model.json")',
    "LightGBM": 'model.booster_.save_model("model.txt")',
    "CatBoost": 'model.save_model("model.json", format="json")',
}
GLANCE = 2**16  # bytes, at the start of a file
MARKS = {
    "pickle": rb"\x80[\x02-\x05]",
    "cbm": rb"CBM1",
    "ubjson": rb"\{L\0{7}",
    "lightgbm": rb"tree\r?\nversion=",
    "binary": rb"binf",
    "json": rb'\s*\{\s*"(learner"\s*:\s*\{|(features_info|ctr_data|model_info)"\s*:\s*\{)',
    "dump": rb'\s*(booster\[0\]:|\[\s*\{\s*"nodeid"|\{\s*"name"\s*:\s*"tree",\s*"version")',
}
PICKLES = (".pkl", ".pickle", ".joblib", ".sav")
BOM = b"\xef\xbb\xbf"
# In UBJSON a few bytes can ask for a list of any length. No model has such a list.
ENDLESS = re.compile(rb"\[\$[ZTFN]#[UiIlL]")
LENGTHS = re.compile(rb"#L(\0\0\0(?!\0\0).{5})", re.DOTALL)  # of 2²⁴ and more
TO_JSON = (
    "import resource; resource.setrlimit(resource.RLIMIT_CORE, (0, 0));"  # no dump on a crash
    "import catboost, sys; model = catboost.CatBoost().load_model(blob=sys.stdin.buffer.read());"
    "model.save_model('/dev/stdout', format='json')"
)
PATIENCE = 60  # seconds


def format_of(content: bytes, filename: str) -> str | None:
    start = content[:GLANCE].removeprefix(BOM)
    found = next((name for name, mark in MARKS.items() if re.match(mark, start)), None)
    return found or ("pickle" if filename.lower().endswith(PICKLES) else None)


def how_to_save() -> str:
    lines = "; ".join(f"{library}: {line}" for library, line in SAVING.items())
    return _("Save the model with its own library. {lines}").format(lines=lines)


def refusal(kind: str | None) -> ModelError:
    reasons = {
        "pickle": _("A pickle or joblib file can run any code, so it is never loaded."),
        "binary": _("This is XGBoost's old binary format."),
        "dump": _("This is a dump of the trees, which leaves out part of the model."),
    }
    unknown = _("This is not a model saved by XGBoost, LightGBM or CatBoost.")
    return ModelError(f"{reasons.get(kind or '', unknown)} {how_to_save()}")


def document(content: bytes, kind: str | None) -> Any:
    if kind == "ubjson":
        sound(not ENDLESS.search(content))
        sound(all(int.from_bytes(each) < len(content) for each in LENGTHS.findall(content)))
        return ubjson.loadb(content)
    return json.loads(_converted(content) if kind == "cbm" else content)


def _converted(content: bytes) -> bytes:
    """In a process of its own, as a damaged file can crash the library. Nothing touches a disk."""
    line = SAVING["CatBoost"]
    if not find_spec("catboost"):
        message = _("A .cbm file needs the catboost package. Install it, or save as JSON: {line}")
        raise ModelError(message.format(line=line))
    command = [sys.executable, "-P", "-c", TO_JSON]
    try:
        return subprocess.run(
            command, input=content, capture_output=True, timeout=PATIENCE, check=True
        ).stdout
    except subprocess.SubprocessError:
        message = _("The catboost package could not read this file. Save the model as JSON: {line}")
        raise ModelError(message.format(line=line)) from None
