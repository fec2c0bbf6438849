"""Which genes are wired differently between conditions, and can you believe it."""

import copyreg
import sys
from importlib import import_module

import lazy_loader

__version__ = "0.1.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

# lazy_loader gives this module a class of its own, to keep `report` the function and not the
# subpackage. joblib and Dask must be told how to send it along with a user's function.
copyreg.pickle(type(sys.modules[__name__]), lambda module: (import_module, (module.__name__,)))
