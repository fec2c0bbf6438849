"""The bridge to R: WGCNA, DESeq2 and hydra, behind `backend="r"`."""

from genewire.r._call import (
    BACKENDS,
    MissingBackendError,
    RError,
    call,
    set_evaluator,
    sources,
    version,
)

__all__ = [
    "BACKENDS",
    "MissingBackendError",
    "RError",
    "call",
    "set_evaluator",
    "sources",
    "version",
]
