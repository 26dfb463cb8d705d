"""Keep uploads off the disk, and forget a visitor who has left."""

import asyncio
import gc
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.formparsers import MultiPartParser
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

GRACE = 120  # seconds in which a dropped connection may come back
LAST_SEEN: dict[str, float] = {}


def note_visitor() -> None:
    if context := get_script_run_ctx():
        LAST_SEEN[context.session_id] = time.monotonic()


async def _sweep() -> None:
    """Streamlit would keep a departed visitor's session until the next one leaves."""
    while True:
        await asyncio.sleep(GRACE / 8)
        for session, seen in list(LAST_SEEN.items()):
            if runtime.get_instance().is_active_session(session):
                LAST_SEEN[session] = time.monotonic()
            elif time.monotonic() - seen > GRACE:
                runtime.get_instance().close_session(session)
                del LAST_SEEN[session]
                asyncio.get_running_loop().call_later(1, gc.collect)  # a session is full of cycles


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    # Starlette moves an upload of over 1 MB into a temporary file as it arrives. 0 means never.
    MultiPartParser.spool_max_size = 0
    sweeper = asyncio.create_task(_sweep())
    try:
        yield
    finally:
        sweeper.cancel()
