"""What crosses to R and back, and what is left untouched."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import sparse

import genewire as gw
from genewire import r
from genewire.r import _embedded
from tests.r.support import in_r, python, require


@pytest.fixture(autouse=True, scope="module")
def _needs_r():
    require("base")


@given(arrays(float, array_shapes(max_dims=2)))
def test_arrays_come_back_the_same(values):
    np.testing.assert_array_equal(r.call("list", x=values[::-1])["x"], values[::-1], strict=True)


def test_r_sees_rows_as_rows():
    found = r.call("lapply", X={"x": np.arange(6).reshape(2, 3)}, FUN="rowSums")
    assert found["x"].tolist() == [3, 12]


def test_sparse_bytes_with_unsorted_and_repeated_indices():
    matrix = sparse.csr_matrix((np.int8([100, 7, 100]), [2, 0, 2], [0, 3, 3]), (2, 3))
    assert r.call("list", x=matrix)["x"].tolist() == [[7, 0, 200], [0, 0, 0]]


def test_text_stays_text():
    text = 'Müller"); stop("no'
    assert r.call("list", x=text) == {"x": text}


def test_conditions_become_pythons():
    with pytest.warns(gw.GenewireWarning, match="^R: "):
        found = r.call("lapply", X={"x": "seven"}, FUN="as.numeric")
    assert np.isnan(found["x"] + 1).all()
    with pytest.raises(r.RError, match="no good"):
        r.call("stop", x="no good")


@pytest.mark.parametrize("fails", [False, True])
@pytest.mark.parametrize("seeded", [False, True])
def test_random_state_and_options_are_restored(seeded, fails):
    _, bridge = _embedded._start()
    bridge["meddle"] = in_r("""function(fails) {
      set.seed(1, kind = "Knuth-TAOCP"); options(digits = 3, scipen = NULL)
      if (fails) stop("late"); list(x = runif(1))
    }""")
    in_r("set.seed(5)" if seeded else "set.seed(5); rm(.Random.seed)")
    state = "list(globalenv()$.Random.seed, RNGkind(), options())"
    in_r(f"before <- {state}")
    if fails:
        with pytest.raises(r.RError, match="late"):
            r.call("meddle", fails=True)
    else:
        assert 0 < r.call("meddle", fails=False)["x"] < 1
    assert in_r(f"identical(before, {state})")[0]


def test_threads_take_turns():
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda k: r.call("list", x=np.full(999, k))["x"].mean(), range(20))
    assert list(found) == list(range(20))


def test_a_thread_can_start_r():
    code = (
        "import warnings; from concurrent.futures import ThreadPoolExecutor as Pool;"
        "from genewire import r; warnings.simplefilter('error', UserWarning);"
        "print(Pool().submit(r.version).result(), r.version())"
    )
    assert python(code).split() == [r.version()] * 2


@pytest.mark.parametrize("path", [None, "/my/libraries"])
def test_processes_started_after_r_load_the_libraries_they_did_before(path, monkeypatch):
    monkeypatch.delenv("LD_LIBRARY_PATH", raising=False)
    child = "import os, ssl; print(os.environ.get('LD_LIBRARY_PATH'))"
    code = (
        "import subprocess, sys; from genewire import r; r.version();"
        f"subprocess.run([sys.executable, '-c', {child!r}], check=True)"
    )
    assert python(code, **({"LD_LIBRARY_PATH": path} if path else {})).strip() == str(path)


def test_the_evaluator_can_be_replaced():
    names, evaluate = [], _embedded.evaluate
    before = r.set_evaluator(lambda name, given: names.append(name) or evaluate(name, given))
    try:
        assert r.call("list", x=2)["x"] == 2
    finally:
        r.set_evaluator(before)
    r.version()
    assert names == ["list"]
