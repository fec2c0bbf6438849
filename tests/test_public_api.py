import inspect
import pickle
import re
import subprocess
import sys

import pytest

import genewire as gw

PACKAGES = {"gw": gw, **{name: getattr(gw, name) for name in ("pp", "tl", "get", "pl", "datasets")}}
FUNCTIONS = {
    f"{prefix}.{name}": getattr(package, name)
    for prefix, package in PACKAGES.items()
    for name in package.__all__
    if inspect.isfunction(getattr(package, name))
}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_signature_and_docstring(name):
    function = FUNCTIONS[name]
    parameters = inspect.signature(function).parameters
    assert sum(p.kind is not p.KEYWORD_ONLY for p in parameters.values()) <= 3
    assert all(p.annotation is not p.empty for p in parameters.values())
    summary, _, details = inspect.getdoc(function).partition("\n")
    assert summary.endswith(".")
    if "Parameters\n---" in details or len(parameters) > 3:
        assert not [
            p for p in parameters if not re.search(rf"^([\w, ]+, )?{p}(,|$)", details, re.M)
        ]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_shared_keywords_have_shared_defaults(name):
    defaults = {k: p.default for k, p in inspect.signature(FUNCTIONS[name]).parameters.items()}
    shared = {"rng": 0, "n_jobs": None, "mod": None, "copy": False, "ax": None, "show": False}
    assert {key: defaults.get(key, value) for key, value in shared.items()} == shared
    if "adata" in defaults:
        assert "mod" in defaults
    if name.startswith("pl."):
        assert "show" in defaults


def test_importing_loads_nothing_heavy():
    code = "import sys, genewire; print(*{'numba', 'scanpy', 'matplotlib'} & set(sys.modules))"
    assert not subprocess.check_output([sys.executable, "-c", code], text=True).strip()


def test_a_users_function_that_calls_genewire_can_be_sent_to_workers():
    assert pickle.loads(pickle.dumps(gw)) is gw
