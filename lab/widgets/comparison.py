"""The progress of a running comparison."""

import streamlit as st

from lab.compare import contenders, jobs
from lab.compare.outcome import Outcome
from lab.text import _
from lab.widgets import language, visits


def status(running: Outcome) -> None:
    own, desk = running.jobs, visits.own().desk
    names = contenders.names([job.contender for job in own], bool(running.data.classes))

    @st.fragment(run_every=0.7)
    def watch() -> None:
        language.speak()
        # A job also pauses when its page seems closed, and goes on when it is asked for again.
        now = tuple(job.status() for job in own)
        if now != running.standing or not all(job.running or job.done for job in own):
            st.rerun()
        busy = [
            _("{name}: round {number:,}").format(name=name, number=job.reached)
            for name, job in zip(names, own, strict=True)
            if job.reached > 1 and not job.done
        ]
        row = st.container(horizontal=True, vertical_alignment="center")
        row.progress(jobs.progress(own[:-1]), next(iter(busy), _("Starting…")))
        row.button(_("Cancel"), on_click=desk.cancel, type="tertiary")

    if not all(job.done for job in running.standing):
        watch()
    elif any(job.stopped for job in own):
        st.button(_("Run the rest"), on_click=desk.resume, icon=":material/play_arrow:")
