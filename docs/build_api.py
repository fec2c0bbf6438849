"""Rebuild api.md from the docstrings: python docs/build_api.py"""

import inspect
import re
import textwrap
from pathlib import Path

import genewire as gw

PAGE = Path(__file__).with_name("api.md")
PACKAGES = {
    "gw": "Reading and writing",
    "gw.pp": "Building networks",
    "gw.tl": "Tools",
    "gw.get": "Results",
    "gw.pl": "Plots",
    "gw.io": "Gene set files",
    "gw.datasets": "Data",
}
INTRODUCTION = """# API reference

`import genewire as gw`. This page is built from the docstrings by `python docs/build_api.py`."""


def public(prefix):
    """Return a package's functions and classes by name, without those that `gw` itself offers."""
    package = gw if prefix == "gw" else getattr(gw, prefix.removeprefix("gw."))
    names = set(package.__all__) - set(() if package is gw else gw.__all__)
    members = {f"{prefix}.{name}": getattr(package, name) for name in sorted(names)}
    return {name: member for name, member in members.items() if callable(member)}


def call(name, function):
    parameters = inspect.signature(function).parameters.values()
    bare = [p.replace(annotation=p.empty) for p in parameters if p.name != "self"]
    return f"{name}{inspect.Signature(bare)}"


def markdown(docstring):
    """Turn a numpy docstring's sections into bold headings, lists and code."""
    opening, *rest = re.split(r"^(\w[\w ]*)\n-{3,}\n", docstring, flags=re.M)
    blocks = [opening]
    for heading, body in zip(rest[::2], rest[1::2], strict=True):
        if heading in ("Parameters", "Attributes"):
            items = re.findall(r"^(\S.*)\n?((?:(?: .*)?\n?)*)", body, flags=re.M)
            body = "\n".join(f"- `{names}`: {' '.join(text.split())}" for names, text in items)
        elif heading == "Examples":
            body = f"```pycon\n{body.strip()}\n```"
        blocks += [f"**{heading}**", body]
    return "\n\n".join(block.strip() for block in blocks)


def entry(name, member):
    blocks = [f"### {name}"]
    if inspect.isfunction(member):
        signature = textwrap.fill(call(name, member), 96, subsequent_indent="    ")
        blocks.append(f"```text\n{signature}\n```")
    blocks.append(markdown(inspect.getdoc(member)))
    if inspect.isclass(member):
        blocks.append("\n".join(method_lines(member)))
    return "\n\n".join(filter(None, blocks))


def method_lines(cls):
    for name, member in vars(cls).items():
        if not name.startswith("_") and (
            inspect.isfunction(member) or isinstance(member, property)
        ):
            shown = name if isinstance(member, property) else call(name, member)
            yield f"- `.{shown}`: {inspect.getdoc(member).splitlines()[0]}"


def build():
    blocks = [INTRODUCTION]
    members = {prefix: public(prefix) for prefix in PACKAGES}
    blocks.append(
        "\n".join(
            f"- **{heading}:** "
            + ", ".join(
                f"[{name[3:]}](#{name.replace('.', '').lower()})" for name in members[prefix]
            )
            for prefix, heading in PACKAGES.items()
        )
    )
    for prefix, heading in PACKAGES.items():
        blocks += [f"## {heading}", *(entry(*item) for item in members[prefix].items())]
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    PAGE.write_text(build(), encoding="utf-8")
