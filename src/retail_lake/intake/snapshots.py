"""Finding and checking the snapshots that a pipeline has not yet read."""

from retail_lake.lakehouse.snapshots import Snapshot, snapshots_due

__all__ = ["Snapshot", "snapshots_due"]
