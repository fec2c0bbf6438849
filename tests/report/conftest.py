import pytest

import genewire as gw

HOSTILE = [
    "<img src=x onerror=\"document.title='run'\">",
    "</script><script>document.title='run'</script>",
    "{{ 7 * 7 }} &amp; $x^$ <!-- 基因",
]


@pytest.fixture
def tested(modular):
    gw.tl.rewiring(modular, "condition", sample_key=None, counts=False, n_permutations=99)
    return modular


@pytest.fixture
def hostile(modular):
    """Markup in the names of genes, groups, columns, gene sets and keys."""
    modular.var_names = [*HOSTILE, "007", "NA", *modular.var_names[5:]]
    modular.obs[HOSTILE[0]] = modular.obs["condition"].cat.rename_categories(HOSTILE[1:])
    gw.tl.rewiring(modular, HOSTILE[0], sample_key=None, counts=False, n_permutations=99)
    sets = {name: modular.var_names[at::3].tolist() for at, name in enumerate(HOSTILE)}
    gw.tl.enrich(modular, sets, key_added=HOSTILE[0])
    return modular
