from ._coexpression import coexpression as coexpression
from ._coexpression import soft_threshold as soft_threshold
from ._metacells import metacells as metacells
from ._networks import add_networks as add_networks
from ._networks import transform as transform
from ._panda import panda as panda
