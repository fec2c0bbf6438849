"""Time and peak memory, each measured in a process of its own."""

import multiprocessing
import os
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd


class Measurement(NamedTuple):
    seconds: float
    peak_gb: float
    value: Any


def best_time(run, repeats=3):
    """Return the shortest time of `run()`, and its last value."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        value = run()
        times.append(time.perf_counter() - start)
    return min(times), value


def measure(prepare, *args, repeats=1):
    """In a new process, call `run = prepare(*args)` and time `run()`.

    The peak is that of the whole process, inputs and imports included.
    """
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_measure_here, prepare, args, repeats).result()


def _measure_here(prepare, args, repeats):
    seconds, value = best_time(prepare(*args), repeats)
    return Measurement(seconds, peak_gb(), value)


def reset_peak():
    """Forget the peak so far, such as that of simulating the input. Linux only."""
    Path("/proc/self/clear_refs").write_text("5")


def peak_gb():
    """Return this process's peak resident memory."""
    if sys.platform == "linux":  # getrusage would include the parent's peak
        return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024e-9
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e9


def reference_data():
    """Return the folder of public data sets."""
    if "GENEWIRE_REFERENCE_DATA" not in os.environ:
        sys.exit("Set GENEWIRE_REFERENCE_DATA to the folder of reference data.")
    return Path(os.environ["GENEWIRE_REFERENCE_DATA"])


def show(title, rows):
    """Print a table of results."""
    table = pd.DataFrame(rows).to_string(index=False, float_format="{:.3g}".format)
    print(f"\n{title}\n{table}", flush=True)
