from ._baselines import degree_difference as degree_difference
from ._baselines import edge_difference as edge_difference
from ._enrich import enrich as enrich
from ._node2vec2rank import node2vec2rank as node2vec2rank
from ._spectral import diffusion as diffusion
from ._spectral import spectral_clustering as spectral_clustering
from ._spectral import spectral_embedding as spectral_embedding
