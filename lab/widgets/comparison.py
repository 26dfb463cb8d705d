"""The progress of a running comparison."""

import time

import streamlit as st

from lab.compare import jobs
from lab.compare.outcome import Outcome
from lab.text import _
from lab.widgets import language, visits

REDRAW = 2  # seconds between pictures of growing curves, which take processor time from training


def status(running: Outcome) -> None:
    works, desk = running.works, visits.own().desk
    loud, drawn_at = [each for each in works if not each.quiet], time.monotonic()

    def has_news() -> bool:
        now, due = running.pulse(), time.monotonic() - drawn_at > REDRAW
        return any(
            a != b if due else (a.done, a.can_rank) != (b.done, b.can_rank)
            for a, b in zip(now, running.seen, strict=True)
        )

    @st.fragment(run_every=0.5)
    def watch(drawn: list[bool]) -> None:
        language.speak()
        # Work also pauses when its page seems closed, and goes on when it is asked for again.
        paused = not all(each.running or each.done for each in works)
        # The first call is part of the page's own run, which must get to its end.
        if drawn and (paused or has_news()):
            st.rerun()
        drawn[:] = [True]
        if not all(each.done for each in loud):
            row = st.container(horizontal=True, vertical_alignment="center")
            row.progress(jobs.progress(loud), _("Training…"))
            row.button(_("Cancel"), on_click=desk.cancel, type="tertiary")

    if running.growing:
        watch([])
    elif any(each.stopped for each in loud):
        st.button(_("Run the rest"), on_click=desk.resume, icon=":material/play_arrow:")
