"""Single-cell counts from several donors, with a known truth."""

from __future__ import annotations

from typing import Literal

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from genewire.core.errors import InputError, check_between, check_choice, check_integer
from genewire.core.seeds import draw_seed


def simulate_counts(
    n_genes: int = 300,
    n_donors: int = 8,
    n_cells: int = 150,
    *,
    design: Literal["paired", "nested"] = "paired",
    n_modules: int = 5,
    n_rewired: int = 15,
    n_shifted: int = 15,
    donor_effect: float = 0.15,
    rng: int | np.random.Generator = 0,
) -> AnnData:
    """Simulate counts in which some genes are rewired, and others only change their level.

    Half of the genes follow one of several hidden programmes. Counts are Poisson around a
    log-normal rate, and cells differ in depth.

    Parameters
    ----------
    n_genes, n_donors
        The size.
    n_cells
        Cells for each donor in each of its conditions.
    design
        "paired" has every donor in both conditions, "nested" half of the donors in each.
    n_modules
        The number of programmes.
    n_rewired
        Genes that, in "stim", take turns to switch programme, lose theirs, or gain one.
    n_shifted
        Genes whose level is four times higher or lower in "stim", with the same wiring.
    donor_effect
        The spread between donors, both of a gene's log level and of its tie to its programme.
    rng
        A seed or a generator.

    Returns
    -------
    Counts with `condition` ("ctrl", "stim") and `donor` in `.obs`. In `.var`: the `module` in
    "ctrl", whether the gene is `rewired`, in which `direction`, and whether it is `shifted`.
    """
    n_modules = check_integer("n_modules", n_modules, 2)
    n_genes = check_integer("n_genes", n_genes, 4 * n_modules)
    n_donors, n_cells = check_integer("n_donors", n_donors, 2), check_integer("n_cells", n_cells)
    n_rewired = check_integer("n_rewired", n_rewired, 0)
    n_shifted = check_integer("n_shifted", n_shifted, 0)
    donor_effect = check_between("donor_effect", donor_effect, 0, 1)
    check_choice("design", design, ("paired", "nested"))
    if n_rewired + n_shifted > n_genes // 2:
        raise InputError(
            f"n_rewired plus n_shifted must be at most {n_genes // 2}, half the genes."
        )
    rng = np.random.default_rng(draw_seed(rng))

    modules, direction = _plant(n_genes, n_modules, n_rewired, rng)
    shifted = rng.choice(np.flatnonzero(direction == "none"), n_shifted, replace=False)
    levels = np.tile(rng.normal(0.3, 0.7, n_genes), (2, 1))
    levels[1, shifted] += np.log(4) * rng.choice([-1, 1], n_shifted)
    ties = rng.uniform(0.4, 0.7, n_genes)

    blocks, samples = [], []
    for donor in range(n_donors):
        own_level, own_tie = rng.normal(0, donor_effect, (2, n_genes))
        for condition in (0, 1) if design == "paired" else (donor % 2,):
            tie = ties * np.exp(own_tie) * (modules[condition] >= 0)
            programmes = rng.normal(size=(n_cells, n_modules))[:, modules[condition]]
            noise = rng.normal(0, 0.3, (n_cells, n_genes)) + rng.normal(0, 0.3, (n_cells, 1))
            log_rate = levels[condition] + own_level + tie * programmes - tie**2 / 2 + noise
            blocks.append(sparse.csr_matrix(rng.poisson(np.exp(log_rate)).astype(np.int32)))
            samples.append((("ctrl", "stim")[condition], f"donor{donor + 1}"))

    obs = pd.DataFrame(np.repeat(samples, n_cells, axis=0), columns=["condition", "donor"])
    var = {
        "module": pd.Categorical([f"M{m + 1}" if m >= 0 else "unassigned" for m in modules[0]]),
        "rewired": direction != "none",
        "direction": pd.Categorical(direction),
        "shifted": np.isin(np.arange(n_genes), shifted),
    }
    return AnnData(
        sparse.vstack(blocks, format="csr"),
        obs=obs.astype("category").rename(index="cell{}".format),
        var=pd.DataFrame(var).rename(index="gene{}".format),
    )


def _plant(
    n_genes: int, n_modules: int, n_rewired: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Return each gene's module (-1 for none) in the two conditions, and how it changes."""
    half = n_genes // 2
    before = np.where(np.arange(n_genes) < half, np.arange(n_genes) % n_modules, -1)
    after, direction = before.copy(), np.full(n_genes, "none", object)
    members = rng.permutation(half)
    switched, lost = members[0:n_rewired:3], members[1:n_rewired:3]
    gained = half + members[2:n_rewired:3]
    after[switched] = (before[switched] + rng.integers(1, n_modules, len(switched))) % n_modules
    after[lost], after[gained] = -1, rng.integers(n_modules, size=len(gained))
    direction[switched], direction[lost], direction[gained] = "switched", "lost", "gained"
    return np.array([before, after]), direction
