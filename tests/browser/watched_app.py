"""The real app, with a window for the tests: live tables, and uploads that reached the disk."""

import gc
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2]))

import streamlit as st
from starlette.responses import JSONResponse
from starlette.routing import Route

from app import main
from lab.data.dataset import Dataset
from lab.data.table import Table
from lab.player import assets
from lab.widgets import privacy

privacy.GRACE, privacy.SWEEP = 9, 3  # long enough for a reload and a click on a busy machine
spilled = []
tempfile.SpooledTemporaryFile.rollover = lambda file: spilled.append(file)


async def look(_request):
    tables = list({each.name for each in gc.get_objects() if isinstance(each, Table | Dataset)})
    return JSONResponse({"tables": tables, "spilled": len(spilled)})


app = st.App(main, routes=[*assets.routes(), Route("/look", look)], lifespan=privacy.lifespan)
