"""A class on one server: 30 visitors, each changing a setting every 10 seconds for two minutes."""

import asyncio
import random
import resource
import time

import numpy as np
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from tools import driver

VISITORS, CHANGES, PAUSE = 30, 12, 10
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


async def visit(app: str, number: int) -> list[tuple[float, bool]]:
    """The seconds that each answer took, and whether it held a scene."""
    dice, answers = random.Random(number), []
    page, setting, most = SCENES[number % len(SCENES)]
    await asyncio.sleep(dice.uniform(0, PAUSE))
    async with connect(f"{app.replace('http', 'ws')}/_stcore/stream", max_size=None) as socket:
        for _ in range(CHANGES):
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
            await asyncio.sleep(PAUSE - answers[-1][0])
    return answers


async def lesson(app: str) -> list[list[tuple[float, bool]]]:
    return await asyncio.wait_for(asyncio.gather(*(visit(app, n) for n in range(VISITORS))), 300)


def main() -> None:
    with driver.server() as app:
        seconds, drawn = np.concatenate(asyncio.run(lesson(app))).T
    megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    median, high = np.quantile(seconds, [0.5, 0.95])
    print(
        f"{len(seconds)} answers, {(drawn == 0).sum()} without a scene;",
        f"median {median:.2f} s, 95% within {high:.2f} s, slowest {seconds.max():.2f} s;",
        f"the server peaked at {megabytes:.0f} MB",
    )


if __name__ == "__main__":
    main()
