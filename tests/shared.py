"""Real tables are kept beside the project. A test that needs them says so when it is skipped."""

import json
from pathlib import Path

import pytest

TABLES = Path(__file__).parents[2] / "shared" / "tables"
needs_shared = pytest.mark.skipif(not TABLES.exists(), reason="needs ../shared/tables")
MANIFEST = (
    json.loads((TABLES / "manifest.json").read_text("utf-8")) if TABLES.exists() else ["none"]
)
