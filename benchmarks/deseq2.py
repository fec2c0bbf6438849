"""tl.deseq2 beside R's DESeq2 and stock PyDESeq2, on the eight donors of Kang et al. 2018.

python -m benchmarks.deseq2
"""

import shutil
import subprocess
import tempfile
import warnings
from pathlib import Path

import anndata as ad
import pandas as pd
from pydeseq2.dds import DeseqDataSet
from pydeseq2.ds import DeseqStats

import genewire as gw
from benchmarks.harness import best_time, reference_data, show

PEER = """
suppressMessages(library(DESeq2))
counts <- t(read.csv("counts.csv", row.names = 1, check.names = FALSE))
samples <- read.csv("samples.csv", row.names = 1, colClasses = "factor")
model <- DESeqDataSetFromMatrix(counts, samples, ~ donor + condition)
cat(system.time(found <- results(DESeq(model, quiet = TRUE)))[["elapsed"]])
write.csv(found, "found.csv")
"""


def stock(counts, samples):
    model = DeseqDataSet(counts=counts, metadata=samples, design="~donor + condition", quiet=True)
    model.deseq2()
    test = DeseqStats(model, ["condition", "stim", "ctrl"], quiet=True)
    test.summary()
    return test.results_df


def in_r(counts, samples):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        counts.to_csv(folder / "counts.csv")
        samples.to_csv(folder / "samples.csv")
        (folder / "peer.R").write_text(PEER)
        done = subprocess.run(["Rscript", "peer.R"], cwd=folder, check=True, stdout=subprocess.PIPE)
        return float(done.stdout), pd.read_csv(folder / "found.csv", index_col=0)


def main():
    warnings.simplefilter("ignore")
    adata = ad.read_h5ad(reference_data() / "kang_ifnb.h5ad")
    counts = adata.to_df().groupby([adata.obs["donor"], adata.obs["condition"]]).sum()
    samples = counts.index.to_frame(index=False).rename(index=str)
    counts = counts.set_axis(samples.index).astype(int)
    seconds, _ = best_time(lambda: gw.tl.deseq2(adata, "condition", sample_key="donor"), 2)
    ours = gw.get.ranking(adata, "deseq2").reindex(adata.var_names)
    peers = {"PyDESeq2": best_time(lambda: stock(counts, samples), 1)}
    if shutil.which("Rscript"):
        peers["DESeq2"] = in_r(counts, samples)
    rows = []
    for name, (peer_seconds, found) in peers.items():
        calls, own = (table["padj"].to_numpy() < 0.05 for table in (found, ours))
        row = {"peer": name, "peer_s": peer_seconds, "our_s": seconds}
        row |= {"ratio": peer_seconds / seconds, "peer_calls": calls.sum(), "our_calls": own.sum()}
        gap = (ours["stat"] / found["stat"] - 1).abs().median()
        rows.append(row | {"both": (calls & own).sum(), "median_stat_gap": gap})
    show(f"Paired test of {adata.n_vars:,} genes", rows)


if __name__ == "__main__":
    main()
