from ._enrichment import enrichment as enrichment
from ._graphlets import graphlet_correlations as graphlet_correlations
from ._graphlets import operator_overlap as operator_overlap
from ._graphlets import operator_summary as operator_summary
from ._graphlets import spectral_embedding as spectral_embedding
