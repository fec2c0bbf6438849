import inspect
import re

import genewire as gw
from docs.build_api import PAGE, build, markdown


def test_the_page_is_current():
    current = PAGE.read_text(encoding="utf-8") == build()
    assert current, "Run python docs/build_api.py"


def test_every_tool_is_listed_with_every_argument():
    entries = dict(re.findall(r"^### (\S+)\n(.*?)(?=^#|\Z)", build(), flags=re.M | re.S))
    for name in gw.tl.__all__:
        listed = ", ".join(re.findall(r"^- `(.*?)`: \S", entries[f"gw.tl.{name}"], flags=re.M))
        assert set(inspect.signature(getattr(gw.tl, name)).parameters) <= set(listed.split(", "))


def test_sections_become_markdown():
    docstring = "Do.\n\nParameters\n----------\na, b\n    One\n    two.\nc\n    Three.\n\n"
    assert markdown(docstring + "Examples\n--------\n>>> 1\n1") == (
        "Do.\n\n**Parameters**\n\n- `a, b`: One two.\n- `c`: Three.\n\n"
        "**Examples**\n\n```pycon\n>>> 1\n1\n```"
    )
