"""Draw the README's figure: python docs/build_figure.py"""

from pathlib import Path

import matplotlib.pyplot as plt

import genewire as gw

if __name__ == "__main__":
    adata = gw.datasets.pbmc()
    gw.tl.rewiring(adata, "cell_type", sample_key=None, groups=["CD14+ Monocyte", "Dendritic"])
    figure, axes = plt.subplots(1, 2, figsize=(12, 4), width_ratios=[4, 3], layout="constrained")
    gw.pl.partners(adata, ax=axes[1])
    gw.pl.rewiring(adata, ax=axes[0])
    figure.savefig(Path(__file__).with_name("demo.png"), dpi=110)
