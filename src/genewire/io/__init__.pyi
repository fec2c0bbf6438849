from ._gene_sets import read_gmt as read_gmt
from ._objects import from_networks as from_networks
