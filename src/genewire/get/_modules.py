"""Modules and their eigengenes."""

from __future__ import annotations

from typing import Any

import pandas as pd

from genewire import store
from genewire.core.errors import InputError
from genewire.get._results import load_result


def modules(
    adata: store.Container, group: Any = None, *, key: str = "modules", mod: str | None = None
) -> pd.DataFrame:
    """Return each gene's module, by module and with hubs first.

    Parameters
    ----------
    adata
        The object that `tl.modules` wrote to.
    group
        Whose modules. The default is the consensus, or the only group.
    key
        The tool's `key_added`.
    mod
        The modality of a MuData.

    Returns
    -------
    A frame indexed by gene: `module`, `kme` and `connectivity` within it, `hub_rank`, `hub`, and
    the kME for every module, as `kme_M1` and so on.
    """
    result, _, label = load_modules(adata, group, key, mod)
    frame = pd.DataFrame(result.columns[label], index=result.nodes.rename("gene"))
    frame = frame.drop(columns="", errors="ignore")
    if label in result.arrays:
        kme = pd.DataFrame(result.arrays[label]["membership"], index=frame.index)
        frame = frame.join(kme.rename(columns=lambda at: f"kme_M{at + 1}"))
    return frame.sort_values(["module", "hub_rank", "gene"])


def eigengenes(
    adata: store.Container, group: Any = None, *, key: str = "modules", mod: str | None = None
) -> pd.DataFrame:
    """Return an observations x modules frame of eigengenes.

    One group's modules are scored on the observations of all groups, so that these can be compared.

    Parameters
    ----------
    adata, group, key, mod
        As in `get.modules`.
    """
    result, name, _ = load_modules(adata, group, key, mod)
    if "eigengenes" not in result.tables:
        raise InputError(
            "Only the modules of a network straight from gw.pp.coexpression have eigengenes. "
            "Find them before gw.pp.transform."
        )
    table = result.tables["eigengenes"]
    own = table[table["group"] == name].drop(columns="group").set_index("observation")
    names = store.Dataset(adata, mod).names("obs")
    if not names.isin(own.index).any():
        raise InputError(
            "None of these obs_names had an eigengene. If they were renamed, run "
            "gw.tl.modules again."
        )
    return own.dropna(axis=1, how="all").reindex(names)


def load_modules(
    adata: store.Container, group: Any, key: str, mod: str | None
) -> tuple[store.Result, str, str]:
    """Return the result, and one set of modules' name in its tables and label in its columns."""
    result = load_result(adata, key, mod, "tl.modules")
    names, labels = result.info["groups"], result.info["labels"]
    consensus = group is None and "" in labels
    name = names[labels.index("")] if consensus else store.pick_label(names, group, "group")
    return result, name, labels[names.index(name)]
