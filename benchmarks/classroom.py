"""A class on one server, just started. Each visitor changes a setting every few seconds."""

import argparse
import asyncio
import random
import time

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from tools import driver

# Each visitor keeps to one scene, and draws this setting from 1 to the number given.
SCENES = [
    ("gradient-descent", "scene=race&seed", 99),
    ("linear-regression", "scene=polynomial&seed", 99),
    ("schedules", "scene=decay&seed", 99),
    ("adaboost", "scene=vote&rounds", 80),
    ("gbm", "scene=tree&round", 50),
    ("xgboost", "scene=buckets&buckets", 20),
    ("lightgbm", "scene=leaf-wise&round", 50),
    ("catboost", "scene=symmetric&round", 50),
]


async def visit(app: str, number: int, changes: int, pause: float) -> list[tuple[float, bool]]:
    """The seconds that each answer took, and whether it held a scene."""
    dice, answers = random.Random(number), []
    page, setting, most = SCENES[number % len(SCENES)]
    await asyncio.sleep(dice.uniform(0, pause))
    stream = f"{app.replace('http', 'ws')}/_stcore/stream"
    async with connect(stream, max_size=None, open_timeout=None, ping_interval=None) as socket:
        for _ in range(changes):
            asking = BackMsg()
            asking.rerun_script.page_name = page
            asking.rerun_script.query_string = f"{setting}={dice.randint(1, most)}"
            began, drawn = time.perf_counter(), False
            await socket.send(asking.SerializeToString())
            while not (message := ForwardMsg.FromString(await socket.recv(decode=False))).HasField(
                "script_finished"
            ):
                drawn |= message.delta.new_element.HasField("bidi_component")
            answers.append((time.perf_counter() - began, drawn))
            await asyncio.sleep(pause - answers[-1][0])
    return answers


async def lesson(app: str, visitors: int, changes: int, pause: float) -> list[tuple[float, bool]]:
    visits = await asyncio.gather(*(visit(app, n, changes, pause) for n in range(visitors)))
    return [answer for answers in visits for answer in answers]


def spent(process: psutil.Process) -> float:
    """Seconds of processor time, with those of its children that have ended."""
    return sum(process.cpu_times()[:4])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", type=int, default=100)
    parser.add_argument("--seconds", type=float, default=120, help="that each visitor stays")
    parser.add_argument("--pause", type=float, default=10, help="seconds between changes")
    asked = parser.parse_args()
    with driver.server() as app:
        (server,) = psutil.Process().children()
        at_start = spent(server)
        answers = lesson(app, asked.visitors, round(asked.seconds / asked.pause), asked.pause)
        seconds, drawn = np.transpose(asyncio.run(answers))
        workers = server.children(recursive=True)
        own, others = spent(server) - at_start, sum(map(spent, workers))
        megabytes = [each.memory_info().rss / 2**20 for each in (server, *workers)]
    median, high = np.quantile(seconds, [0.5, 0.95])
    print(
        f"{len(seconds)} answers, {(drawn == 0).sum()} without a scene;",
        f"median {median:.2f} s, 95% within {high:.2f} s, slowest {seconds.max():.2f} s.",
        f"\nProcessor time an answer: {1000 * own / len(seconds):.0f} ms in the server,",
        f"{1000 * others / len(seconds):.0f} ms in its workers.",
        f"\nMemory at the end: {megabytes[0]:.0f} MB, and {sum(megabytes[1:]):.0f} MB in workers.",
    )


if __name__ == "__main__":
    main()
