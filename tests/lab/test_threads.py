import os
import subprocess
import sys

from tools import driver

COUNT = """
import streamlit.web.cli, app, threadpoolctl
pools = threadpoolctl.ThreadpoolController().select(internal_api="openblas").info()
print(max((pool["num_threads"] for pool in pools), default=1))
"""


def test_the_app_asks_for_one_thread_before_numpy_loads():
    plain = {key: value for key, value in os.environ.items() if not key.endswith("_NUM_THREADS")}
    said = subprocess.check_output([sys.executable, "-c", COUNT], cwd=driver.ROOT, env=plain)
    assert int(said) == 1
