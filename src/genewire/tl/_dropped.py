"""Tell what a test left out, without a warning for every cell type."""

from collections.abc import Collection

from genewire.core.errors import warn


def warn_of_dropped(dropped: list[tuple[str, str]], tested: Collection[str], key: str) -> None:
    """Name each skipped comparison. Lesser notes, of which each cell type has some, share one."""
    for name, note in dropped:
        if name not in tested:
            warn(f"{name}: {note}")
    if notes := [f"{name}: {note}" for name, note in dropped if name in tested]:
        more = f' {len(notes) - 2} more notes are in get.table(adata, "{key}", name="dropped").'
        warn(" ".join(notes[:2]) + (more if notes[2:] else ""))
