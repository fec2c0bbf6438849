from ._baselines import degree_difference as degree_difference
from ._baselines import edge_difference as edge_difference
from ._node2vec2rank import node2vec2rank as node2vec2rank
