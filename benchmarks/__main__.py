"""Rerun every figure in the docs, or those of the named benchmarks. All of it takes hours.

python -m benchmarks [NAME ...]
"""

import subprocess
import sys

COMMANDS = [
    "rewiring",
    "node2vec2rank",
    "block_model",
    "enrichment speed",
    "enrichment calibration",
    "metacells speed",
    "metacells memory",
    "wgcna --genes 5000 15000",
    "panda peer",
    "panda rank",
    "deseq2",
    "skeletons",
    "skeleton_calibration",
    "graphlets counts",
    "graphlets interactome",
    "graphlet_paper",
    "iherd repeatability moved regrouped early-late regulators speed",
    "geometry speed --sizes 500 2080",
    "geometry naming",
    "geometry landmarks",
    "geometry whole",
    "files",
    "atlas",
    "r_package",
    "interfaces",
    "interfaces --sizes 2000x80000 6300x8000 --without-r",
]


def main(names):
    if unknown := set(names) - {command.split()[0] for command in COMMANDS}:
        sys.exit(f"No such benchmark: {', '.join(sorted(unknown))}.\n{__doc__}")
    failed = []
    for command in COMMANDS:
        name, *arguments = command.split()
        if name in names or not names:
            print(f"\n=== python -m benchmarks.{command}", flush=True)
            if subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *arguments]).returncode:
                failed.append(command)
    if failed:
        sys.exit(f"These did not finish: {'; '.join(failed)}.")


if __name__ == "__main__":
    main(sys.argv[1:])
