import subprocess
import sys
from pathlib import Path

# What is freed again still shows in the peak. Compiling one module takes about a megabyte.
IMPORT_ALL = """
import importlib, pkgutil, tracemalloc
import numpy.random, numpy.typing
tracemalloc.start()
import algorithms
for module in pkgutil.walk_packages(algorithms.__path__, "algorithms."):
    importlib.import_module(module.name)
kept, peak = tracemalloc.get_traced_memory()
arrays = tracemalloc.DomainFilter(True, numpy.lib.tracemalloc_domain)
print(peak - kept, sum(t.size for t in tracemalloc.take_snapshot().filter_traces([arrays]).traces))
"""


def test_importing_allocates_no_arrays_to_speak_of():
    output = subprocess.check_output(
        [sys.executable, "-c", IMPORT_ALL], cwd=Path(__file__).parents[2]
    )
    freed, in_arrays = map(int, output.split())
    assert freed < 2_000_000
    assert in_arrays < 1_000
