from ._expression import read_expression as read_expression
from ._gmt import read_gmt as read_gmt
from ._networks import read_networks as read_networks
from ._objects import from_networks as from_networks
from ._write import write_network as write_network
