from ._block_model import block_model as block_model
from ._counts import simulate_counts as simulate_counts
from ._examples import gene_ontology as gene_ontology
from ._examples import myoblasts as myoblasts
from ._examples import pbmc as pbmc
from ._random_graphs import random_graph as random_graph
