"""The only code that knows the slots of AnnData and MuData, and the stored format."""

from genewire.store.dataset import Container, Dataset
from genewire.store.networks import load_networks, network_result, new_container
from genewire.store.provenance import has_newer_networks, staleness, stored_tools, stored_version
from genewire.store.rankings import (
    comparison_table,
    load_ranking,
    pick_label,
    ranked_labels,
    ranking_result,
)
from genewire.store.result import Result
from genewire.store.slots import FORMAT_VERSION, destination, load, save

__all__ = [
    "FORMAT_VERSION",
    "Container",
    "Dataset",
    "Result",
    "comparison_table",
    "destination",
    "has_newer_networks",
    "load",
    "load_networks",
    "load_ranking",
    "network_result",
    "new_container",
    "pick_label",
    "ranked_labels",
    "ranking_result",
    "save",
    "staleness",
    "stored_tools",
    "stored_version",
]
