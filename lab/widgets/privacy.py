"""Keep uploads off the disk and out of the log, and forget a visitor who has left."""

import asyncio
import gc
import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from starlette.formparsers import MultiPartParser
from streamlit import runtime
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.scriptrunner import ScriptRunContext, get_script_run_ctx
from streamlit.runtime.state import SessionState

from lab import logs
from lab.visit import Visit
from lab.widgets import visits

GRACE = 120  # seconds in which a page may reload, or a dropped connection come back
SWEEP = 15  # seconds between looks for what can go
_drop_orphans = MediaFileManager.remove_orphaned_files


@dataclass
class Visitor:
    context: ScriptRunContext
    visit: Visit
    seen: float


VISITORS: dict[str, Visitor] = {}


def note_visitor() -> None:
    if context := get_script_run_ctx():
        VISITORS[context.session_id] = Visitor(context, visits.own(), time.monotonic())


async def _sweep() -> None:
    """Streamlit would keep a departed visitor's session until the next one leaves."""
    while True:
        await asyncio.sleep(SWEEP)
        for session in list(VISITORS):
            if runtime.get_instance().is_active_session(session):
                VISITORS[session].seen = time.monotonic()
            elif time.monotonic() - VISITORS[session].seen > GRACE:
                _forget(VISITORS.pop(session))
        drop_downloads(runtime.get_instance().media_file_mgr)
        gc.collect()  # a cycle may hold a table that has been replaced


def drop_downloads(files: MediaFileManager) -> None:
    """A click may be on its way to a button that a rerun has replaced, so each is spared once."""
    with files._lock:
        owners = files._files_by_session_and_coord
        known = {file for own in owners.values() for file in own.values()}
        owners["spared"] = {file: file for file in files._deferred_callables.keys() - known}
    _drop_orphans(files)


def _forget(visitor: Visitor) -> None:
    context, server = visitor.context, runtime.get_instance()
    server.close_session(context.session_id)
    if all(other.visit is not visitor.visit for other in list(VISITORS.values())):
        visits.end(visitor.visit)
        server.media_file_mgr.clear_session_refs(context.session_id)
    # Streamlit's main loop holds on to the last session that it served, so empty that too.
    SessionState.__init__(context.session_state._state)
    context.fragment_storage.clear()
    asyncio.get_running_loop().call_later(1, gc.collect)  # a session is full of cycles


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    # Starlette moves an upload of over 1 MB into a temporary file as it arrives. 0 means never.
    MultiPartParser.spool_max_size = 0
    logging.setLogRecordFactory(logs.Record)
    # Streamlit sweeps after anyone's rerun, so a download could go between the click and the file.
    MediaFileManager.remove_orphaned_files = lambda self: None  # type: ignore[method-assign]
    sweeper = asyncio.create_task(_sweep())
    try:
        yield
    finally:
        sweeper.cancel()
