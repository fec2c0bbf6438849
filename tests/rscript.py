"""Run R's own packages on plain tables, as independent references."""

import shutil
import subprocess

import pandas as pd

from tests.support import missing


def run_r(package, code, folder, **frames):
    """Run `code` with each frame as a data frame. Return the tables in its list `out`."""
    if not shutil.which("Rscript"):
        missing("R is not installed")
    lines = [f"if (!suppressMessages(require({package}))) quit(status = 3)"]
    for name, frame in frames.items():
        frame.to_csv(folder / f"{name}.csv")
        lines.append(f'{name} <- read.csv("{name}.csv", row.names = 1, check.names = FALSE)')
    lines += [code, 'for (name in names(out)) write.csv(out[[name]], paste0(name, ".out"))']
    (folder / "script.R").write_text("\n".join(lines))
    done = subprocess.run(["Rscript", "script.R"], cwd=folder, capture_output=True, text=True)
    if done.returncode == 3:
        missing(f"the R package {package} is not installed")
    assert done.returncode == 0, done.stderr
    return {path.stem: pd.read_csv(path, index_col=0) for path in folder.glob("*.out")}
