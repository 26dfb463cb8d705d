"""Save my work."""

from pathlib import PurePath

import streamlit as st

from lab.data.loaded import Loaded
from lab.data.table import MAX_BYTES
from lab.keeping import archive, work
from lab.text import _
from lab.widgets import visits


def offer(table: Loaded | None) -> None:
    visit = visits.own()

    def saved() -> bytes:
        """Made at the click, so that it holds what a tuning or another tab has done since."""
        return archive.write(work.pack(work.of(visit, table)))

    sizes = tuple(map(len, work.pack(work.of(visit, table)).files.values()))
    large = sum(sizes) > MAX_BYTES - archive.MAX_INDEX
    if large and visit.results.get(("saved", sizes), lambda: len(saved())) > MAX_BYTES:
        words = _("Together your files are over {limit} MB, so saved work could not be opened.")
        st.caption(words.format(limit=MAX_BYTES // 2**20))
        return
    stem = PurePath(table.table.name).stem.removesuffix("-work") if table else "gradient-lens"
    st.download_button(
        _("Save my work"),
        saved,
        f"{stem}-work.zip",
        help=_("One file with your table and your choices. Drop it on the data page to go on."),
        key="download-work",
        on_click="ignore",
        icon=":material/save:",
    )
