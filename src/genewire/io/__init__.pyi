from ._gene_sets import read_gmt as read_gmt
from ._networks import read_networks as read_networks
from ._objects import from_networks as from_networks
