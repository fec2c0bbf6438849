"""Rows sorted into labelled groups."""

from dataclasses import dataclass

import numpy as np

from genewire.core.errors import InputError

MIN_OBSERVATIONS = 4


@dataclass(frozen=True)
class Groups:
    """The labels, in order, and each row's position among them (-1 for a row left out)."""

    labels: list[str]
    codes: np.ndarray

    def rows(self, group: int) -> np.ndarray:
        """Return the rows of one group."""
        return np.flatnonzero(self.codes == group)

    @property
    def sizes(self) -> np.ndarray:
        """The number of rows in each group."""
        return np.bincount(self.codes[self.codes >= 0], minlength=len(self.labels))

    def require_size(self, minimum: int = MIN_OBSERVATIONS) -> None:
        """Refuse groups too small for a correlation to mean anything."""
        for label, size in zip(self.labels, self.sizes, strict=True):
            if size < minimum:
                raise InputError(
                    f"Group {label!r} has {size} observations, but the minimum is {minimum}. "
                    "Leave it out with groups=, or merge it with another."
                )
