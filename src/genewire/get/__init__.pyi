from ._results import comparisons as comparisons
from ._results import network as network
from ._results import ranking as ranking
from ._results import table as table
