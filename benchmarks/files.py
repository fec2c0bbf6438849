"""Reading network files, beside pandas.read_csv with its defaults."""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import genewire as gw
from benchmarks.harness import best_time, show
from genewire.io._edges import read_edges
from genewire.io._output import write_table


def compare(case, path, ours, repeats):
    """Take turns, so that a slow spell of the machine falls on both."""
    readers = (lambda: ours(path), lambda: pd.read_csv(path))
    turns = [[best_time(reader, 1)[0] for reader in readers] for _ in range(repeats)]
    seconds, peer = np.min(turns, axis=0)
    size = path.stat().st_size / 1e6
    return {"file": case, "MB": size, "genewire": seconds, "pandas": peer, "ratio": peer / seconds}


def read_network(path):
    return gw.read_networks({"a": path})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nodes", type=int, default=5000)
    parser.add_argument("--repeats", type=int, default=4)
    options = parser.parse_args()
    n, rng = options.nodes, np.random.default_rng(0)
    names = np.array([f"G{i}" for i in range(n)])
    half = rng.random((n, n)) / 2
    matrix = pd.DataFrame(half + half.T, pd.Index(names, name="gene"), names).reset_index()
    ends = np.sort(rng.integers(n, size=(2, 200 * n)), axis=0)
    weights = (half + half.T)[tuple(ends)]
    edges = pd.DataFrame({"source": names[ends[0]], "target": names[ends[1]], "weight": weights})
    cases = {
        f"matrix, {n:,} nodes": (matrix, read_network),
        f"{len(edges):,} edges, as a frame": (edges, read_edges),
        f"{len(edges):,} edges, as a network": (edges, read_network),
    }
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for case, (frame, ours) in cases.items():
            write_table(frame, path := Path(folder, "network.csv"), ",")
            rows.append(compare(case, path, ours, options.repeats))
    show("Seconds to read a CSV file", rows)


if __name__ == "__main__":
    main()
