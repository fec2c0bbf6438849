from ._gene_adata import gene_adata as gene_adata
from ._graphlets import graphlet_degrees as graphlet_degrees
from ._results import comparisons as comparisons
from ._results import network as network
from ._results import ranking as ranking
from ._results import table as table
from ._skeleton import skeleton as skeleton
