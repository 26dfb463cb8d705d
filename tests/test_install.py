import subprocess
import sys
import zipfile
from urllib.request import urlopen

from tools import driver


def test_the_wheel_runs_outside_the_checkout(tmp_path):
    build = [
        sys.executable,
        "-m",
        "build",
        "--wheel",
        "--no-isolation",
        "-o",
        tmp_path,
        driver.ROOT,
    ]
    subprocess.run(build, check=True, capture_output=True)
    (wheel,) = tmp_path.glob("*.whl")
    names = zipfile.ZipFile(wheel).namelist()
    assert {name.split("/")[0].split("-")[0] for name in names} == {"gradient_lens"}
    assert {
        "gradient_lens/.streamlit/config.toml",
        "gradient_lens/lab/locale/ko.po",
        "gradient_lens/lab/player/web/main.js",
    } <= set(names)
    zipfile.ZipFile(wheel).extractall(tmp_path)
    notebook = (
        "from gradient_lens.algorithms.linear import descent; descent.fit([[1], [2]], [1, 2])"
    )
    subprocess.run([sys.executable, "-c", notebook], cwd=tmp_path, check=True)
    command = [sys.executable, "-c", "from gradient_lens.launcher import main; main()"]
    with driver.server(command, tmp_path) as app:
        assert urlopen(f"{app}/gradient-descent").status == 200
