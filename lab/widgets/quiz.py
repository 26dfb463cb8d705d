"""Questions under a scene: a prediction to make, and a number to work out.

Asking one sends the player to a step before its answer, and revealing it plays on to the answer.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lab.player.channels import Json
from lab.player.component import Cue
from lab.stage import exercises, fresh
from lab.stage.form import numbers
from lab.text import _, literal
from lab.widgets import controls

Question = Mapping[str, Any]  # a Quiz or an Exercise, as it is sent to the player


def is_pending(scene: str) -> bool:
    """Whether a prediction has been asked for, and not yet revealed."""
    return _is_open(scene) and not st.session_state.get("revealed")


def _is_open(scene: str) -> bool:
    return bool(st.session_state.get(f"asking-{scene}"))


def cue(scene: str, sent: Json) -> Cue | None:
    """Where the open question wants the player."""
    asked = sent["quiz"] if _is_open(scene) else None
    if sent["exercises"] and st.session_state.get(f"working-{scene}"):
        asked = _current(scene, sent["exercises"])
    if not asked:
        return None
    reveals = _reveals(asked)
    goal = asked["shown" if reveals else "before"]
    return Cue(f"{_key(asked)}-{reveals}", asked["before"], goal)


def offer(scene: str, sent: Json, folded: Mapping[str, bool]) -> None:
    """`folded` names the prose to close during a prediction, and whether each opens again after."""
    asking, working = f"asking-{scene}", f"working-{scene}"

    def toggled(other: str) -> None:
        if other == working or _is_open(scene):
            st.session_state[other] = False
            for name, reopens in folded.items():
                st.session_state[name] = reopens and not _is_open(scene)
        st.session_state["revealed"] = {}

    def box(title: str, key: str, other: str) -> DeltaGenerator | None:
        own = st.expander(title, key=key, on_change=toggled, args=(other,))
        return own if own.open else None

    if sent["quiz"] and (place := box(_("Try this"), asking, working)):
        _predict(place, sent["quiz"])
    if sent["exercises"] and (place := box(_("Work it out"), working, asking)):
        _work_out(place, scene, sent["exercises"])


def _predict(box: DeltaGenerator, quiz: Question) -> None:
    """A class may predict aloud, so Reveal needs no choice."""
    key, options = _key(quiz), quiz["options"]
    guess = box.radio(
        literal(quiz["question"]),
        range(len(options)),
        None,
        lambda n: literal(options[n]),
        key,
        horizontal=True,
    )
    row = box.container(horizontal=True, vertical_alignment="center")
    row.button(
        _("Reveal"), f"{key}-reveal", on_click=_reveal, args=(quiz,), icon=":material/visibility:"
    )
    if _reveals(quiz):
        words = _("The answer: {answer}. {because}")
        otherwise = words.format(answer=options[quiz["answer"]], because=quiz["because"])
        _judge(row, guess == quiz["answer"], quiz, otherwise)


def _work_out(box: DeltaGenerator, scene: str, every: Sequence[Question]) -> None:
    exercise = _current(scene, every)
    key = _key(exercise)

    def check() -> None:
        """With nothing typed, it just shows the working."""
        typed = st.session_state[key].strip()
        if not typed or exercises.read(typed) is not None:
            _reveal(exercise)

    def another() -> None:
        st.session_state[f"exercise-{scene}"] = every.index(exercise) + 1
        st.session_state["revealed"] = {}

    def redraw() -> None:
        seed = numbers(st.query_params.get(fresh.SEED, ""), (0,), 0, fresh.SEEDS - 1)[0]
        controls.change({fresh.SEED: str(round(seed) % (fresh.SEEDS - 1) + 1)})
        st.session_state["revealed"] = {}

    form = box.form(f"gl-work-{scene}", border=False)
    form.markdown(literal(exercise["question"]))
    row = form.container(horizontal=True, vertical_alignment="center")
    name = _("Your answer")
    typed = row.text_input(
        name, key=key, placeholder=name, label_visibility="collapsed", autocomplete="off", width=150
    ).strip()

    def button(label: str, icon: str, does: Callable[[], None]) -> None:
        row.form_submit_button(label, on_click=does, icon=f":material/{icon}:")

    button(_("Check"), "check", check)
    button(_("Another number"), "skip_next", another)
    button(_("Fresh rows"), "shuffle", redraw)
    guess = exercises.read(typed)
    if typed and guess is None:
        form.warning(_("Type a number, such as −0.25 or 1/6."))
    elif not _reveals(exercise):
        form.caption(literal(_("Hint: {rule}").format(rule=exercise["rule"])))
    elif guess is None:
        _judge(form, False, exercise, exercise["because"])
    else:
        otherwise = _("Not {guess}. {because}").format(guess=typed, because=exercise["because"])
        _judge(form, exercises.is_right(guess, exercise["answer"]), exercise, otherwise)


def _judge(place: DeltaGenerator, right: bool, asked: Question, otherwise: str) -> None:
    words = literal(_("Right. {because}").format(because=asked["because"]) if right else otherwise)
    icon = ":material/check:" if right else None
    (place.success if right else place.info)(words, icon=icon)
    # As the player plays to the answer it comes into view, and this box may leave it.
    if st.session_state.pop("just-revealed", False) and asked["shown"] != asked["before"]:
        st.toast(words, icon=icon, duration="long")


def _current(scene: str, every: Sequence[Question]) -> Question:
    return every[st.session_state.get(f"exercise-{scene}", 0) % len(every)]


def _key(asked: Question) -> str:
    """Another run is another question."""
    return f"quiz-{hash((asked['question'], asked['because']))}"


def _reveal(asked: Question) -> None:
    st.session_state["revealed"] = {_key(asked): _reveals(asked) + 1}
    st.session_state["just-revealed"] = True


def _reveals(asked: Question) -> int:
    return int(st.session_state.get("revealed", {}).get(_key(asked), 0))
