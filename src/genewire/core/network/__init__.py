"""One network type in three forms: dense, sparse and factored."""

from genewire.core.network.base import Network, NetworkSet
from genewire.core.network.components import component_labels
from genewire.core.network.explicit import DenseNetwork, SparseNetwork, from_matrix, is_symmetric
from genewire.core.network.factored import BipartiteNetwork, FactoredNetwork
from genewire.core.network.link import Link

__all__ = [
    "BipartiteNetwork",
    "DenseNetwork",
    "FactoredNetwork",
    "Link",
    "Network",
    "NetworkSet",
    "SparseNetwork",
    "component_labels",
    "from_matrix",
    "is_symmetric",
]
