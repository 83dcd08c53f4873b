"""From the files' value to net revenue, and from there to finance's own totals."""

from retail_lake.commands.finance.bridge import Reconciliation, reconcile
from retail_lake.commands.finance.closing import close

__all__ = ["Reconciliation", "close", "reconcile"]
