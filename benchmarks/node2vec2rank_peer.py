"""Time the authors' program on saved networks. Runs in its interpreter, without genewire."""

import json
import sys
import time
from pathlib import Path

import numpy as np


def main():
    from node2vec2rank.model import N2V2R

    folder = Path(sys.argv[1])
    graphs = [np.load(path) for path in sorted(folder.glob("network*.npy"))]
    config = {
        "embed_dimensions": list(range(4, 25, 2)),
        "distance_metrics": ["euclidean", "cosine"],
        "comp_strategy": "sequential",
        "seed": 1,
        "save_dir": None,
        "verbose": -1,
    }
    start = time.perf_counter()
    model = N2V2R(graphs, list(range(len(graphs[0]))), config)
    model.fit_transform_rank()
    first, *_ = model.aggregate_transform().values()
    seconds = time.perf_counter() - start
    peak = int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024e-9
    scores = first.sort_index().iloc[:, 0].tolist()
    (folder / "peer.json").write_text(json.dumps([seconds, peak, scores]))


if __name__ == "__main__":
    main()
