"""The default evaluator: R inside this process, through rpy2.

It uses rpy2's low-level interface, so it neither reads nor changes the user's converters.
"""

import os
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from genewire.r._call import MissingBackendError, sources

_starting = threading.Lock()


def evaluate(name: str, arguments: dict[str, Any]) -> dict[str, Any]:
    """Run `evaluate` of bridge.R. R has one thread, so calls take turns."""
    with _starting:
        r, environment = _start()
    with r.openrlib.rlock:
        return _from_r(r, environment["evaluate"](name, _to_r(r, arguments)))


@cache
def _start() -> tuple[Any, Any]:
    r = _import_rinterface()
    with r.openrlib.rlock, warnings.catch_warnings(), _library_path_kept():
        warnings.filterwarnings("ignore", "R is not initialized by the main thread")
        r.initr()
        environment = r.baseenv["new.env"](parent=r.baseenv)
        for path in sources():
            r.baseenv["sys.source"](path, environment)
    return r, environment


@contextmanager
def _library_path_kept() -> Iterator[None]:
    """Undo rpy2's export of R's library path, with which a worker loads the system's libpython."""
    before = os.environ.get("LD_LIBRARY_PATH")
    try:
        yield
    finally:
        os.environ.pop("LD_LIBRARY_PATH", None)
        if before is not None:
            os.environ["LD_LIBRARY_PATH"] = before


def _import_rinterface() -> Any:
    try:
        from rpy2.situation import get_r_home
    except ImportError:
        raise MissingBackendError('backend="r" needs rpy2. Run: pip install rpy2') from None
    home = get_r_home()
    if not home or not Path(home).is_dir():
        raise MissingBackendError(
            "R was not found. Install it (on Debian or Ubuntu: apt install r-base), then put it "
            "on the PATH or set R_HOME to what `R RHOME` prints."
        )
    try:
        from rpy2 import rinterface
    except Exception as error:  # cffi's errors have no common class
        if "symbol" in str(error):
            raise MissingBackendError(
                f"This rpy2 is too new for the R in {home} ({error}). "
                "Update R, or run: pip install 'rpy2-rinterface<3.6.6'"
            ) from error
        raise MissingBackendError(
            f"rpy2 cannot load the R in {home} ({error}). For details: python -m rpy2.situation"
        ) from error
    return rinterface


def _to_r(r: Any, value: Any) -> Any:
    if isinstance(value, dict):
        return r.baseenv["list"](**{key: _to_r(r, item) for key, item in value.items()})
    if isinstance(value, list):
        return r.baseenv["list"](*(_to_r(r, item) for item in value))
    if isinstance(value, np.ndarray):
        vector = r.FloatSexpVector.from_memoryview(value.ravel("F").data)
        vector.do_slot_assign("dim", r.IntSexpVector(value.shape))
        return vector
    return value


def _from_r(r: Any, value: Any) -> Any:
    if isinstance(value, r.ListSexpVector):
        items = [_from_r(r, item) for item in value]
        return items if value.names is r.NULL else dict(zip(value.names, items, strict=True))
    if isinstance(value, r.StrSexpVector):
        return value[0]
    return np.array(value.memoryview(), order="C")
