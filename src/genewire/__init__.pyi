from . import datasets as datasets
from . import get as get
from . import io as io
from . import pl as pl
from . import pp as pp
from . import r as r
from . import tl as tl
from .core.errors import GenewireWarning as GenewireWarning
from .core.errors import InputError as InputError
from .core.network import Network as Network
from .io._expression import read_expression as read_expression
from .io._networks import read_networks as read_networks
from .io._objects import from_networks as from_networks
from .io._write import write_network as write_network
from .report import report as report

__version__: str
