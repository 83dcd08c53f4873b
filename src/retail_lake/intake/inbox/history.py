"""Which rows each load took of each delivery. The ledger keeps only the sums, so this reads the manifests."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from retail_lake.intake.inbox.folder import Inbox
from retail_lake.intake.inbox.ledger import Delivery, Manifest


@dataclass(frozen=True)
class Stretch:
    """The rows that one load took of one delivery. Their `_row` numbers follow on from each other."""

    manifest: Manifest
    delivery: Delivery
    """As that load left it."""
    rows: range

    @property
    def mtime_ns(self) -> int:
        state = self.manifest.files.get(self.delivery.path)
        return state.stamp.mtime_ns if state else 0


def stretches(inbox: Inbox) -> dict[int, list[Stretch]]:
    """By delivery, in order. A manifest lists its deliveries in the order in which their rows landed."""
    found: dict[int, list[Stretch]] = defaultdict(list)
    last_row: Counter[str] = Counter()
    for manifest in inbox.manifests(above=0):
        for delivery in manifest.deliveries.values():
            earlier = found[delivery.id]
            if count := delivery.rows - (earlier[-1].delivery.rows if earlier else 0):
                first = last_row[delivery.source] + 1
                earlier.append(Stretch(manifest, delivery, range(first, first + count)))
                last_row[delivery.source] += count
    return found


def current_paths(inbox: Inbox, lineage: Iterable[tuple[int, str]]) -> Sequence[str]:
    """For each load and the path that it read, the path that has that content now, or that had it last."""
    ledger, manifest_of = cache(inbox.ledger), cache(inbox.manifest)

    @cache
    def current(load: int, path: str) -> str:
        # A laptop that reads a catalog cannot see the inbox, and a database's table is no file.
        manifest = manifest_of(load)
        state = manifest.files.get(path) if manifest else None
        return ledger().deliveries[state.delivery].path if state and state.delivery else path

    return [current(load, path) for load, path in lineage]
