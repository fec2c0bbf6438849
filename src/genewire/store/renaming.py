"""Tell renamed nodes from dropped ones, for results whose tables refer to nodes by name."""

import pandas as pd

from genewire.core.errors import InputError, preview
from genewire.store.result import Result


def require_same_names(result: Result, nodes: pd.Index, tabled: pd.Series) -> None:
    """Refuse `nodes` that were all in a table when it was made, unless it still names them all."""
    if len(renamed := nodes[~nodes.isin(tabled)]):
        raise InputError(
            f"{len(renamed):,} of the {result.axis}_names have changed since {result.tool} ran: "
            f"{preview(renamed)}. Restore the names, or run gw.{result.tool} again."
        )
