from ._coexpression import coexpression as coexpression
from ._coexpression import soft_threshold as soft_threshold
