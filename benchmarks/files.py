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
    seconds, _ = best_time(lambda: ours(path), repeats)
    peer, _ = best_time(lambda: pd.read_csv(path), repeats)
    size = path.stat().st_size / 1e6
    return {"file": case, "MB": size, "genewire": seconds, "pandas": peer, "ratio": peer / seconds}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nodes", type=int, default=5000)
    parser.add_argument("--repeats", type=int, default=2)
    options = parser.parse_args()
    n, rng = options.nodes, np.random.default_rng(0)
    names = np.array([f"G{i}" for i in range(n)])
    half = rng.random((n, n)) / 2
    matrix = pd.DataFrame(half + half.T, pd.Index(names, name="gene"), names).reset_index()
    ends = {end: rng.choice(names, 200 * n) for end in ("source", "target")}
    edges = pd.DataFrame({**ends, "weight": rng.random(200 * n)})
    cases = {
        f"matrix, {n:,} nodes": (matrix, lambda path: gw.read_networks({"a": path})),
        f"{len(edges):,} edges": (edges, read_edges),
    }
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for case, (frame, ours) in cases.items():
            write_table(frame, path := Path(folder, "network.csv"), ",")
            rows.append(compare(case, path, ours, options.repeats))
    show("Seconds to read a CSV file", rows)


if __name__ == "__main__":
    main()
