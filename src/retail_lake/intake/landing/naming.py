"""Finds the deliveries that a user means by a file's name, which may have passed from one file to another."""

import re
from collections.abc import Collection, Mapping

from retail_lake.intake.inbox.folder import Inbox
from retail_lake.intake.inbox.history import stretches
from retail_lake.intake.inbox.ledger import Delivery
from retail_lake.lakehouse.errors import SettingsError

_ONE_DELIVERY = re.compile(r".*@(\d+)", re.DOTALL)
_MOST_CHOICES = 10


class Names:
    """A delivery goes by the path that it has now, by those that its rows landed under, and by `path@id`."""

    def __init__(self, inbox: Inbox) -> None:
        self._ledger, history = inbox.ledger(), stretches(inbox)
        self._landed_at = {id_: parts[0].manifest.created_at for id_, parts in history.items() if parts}
        self._named: dict[str, list[Delivery]] = {}
        for delivery in sorted(self._ledger.deliveries.values(), key=lambda delivery: delivery.order):
            earlier = {part.delivery.path for part in history[delivery.id]} if not delivery.superseded else set()
            for path in {delivery.path, *earlier}:
                self._named.setdefault(path, []).append(delivery)

    @property
    def paths(self) -> Collection[str]:
        return self._named.keys() | self._without_rows.keys()

    def with_id(self, name: str) -> Delivery | None:
        """The delivery that `path@id` stands for."""
        if name in self._named or not (match := _ONE_DELIVERY.fullmatch(name)):
            return None
        known = self._named.get(name.rpartition("@")[0], [])
        return next((delivery for delivery in known if delivery.id == int(match[1])), None)

    def deliveries(self, path: str, *, latest: bool, or_none: bool = False) -> list[Delivery]:
        """All that the file has held, or only the last. Refuses a name that has been more than one file's.

        A mere copy has none, and is refused too unless `or_none`.
        """
        if path not in self._named:
            if or_none:
                return []
            original = self._without_rows[path]
            raise SettingsError(f"{path} is a copy of {original}, and gave no rows. Name that to take its rows out.")
        named = self._named[path]
        here = [delivery for delivery in named if delivery.path == path]
        if latest:
            return (here or named)[-1:]
        if len({delivery.path for delivery in named}) > 1:
            choices = [self._choice(delivery) for delivery in named[::-1][:_MOST_CHOICES]]
            more = f"; and {len(named) - _MOST_CHOICES:,} earlier ones" if len(named) > _MOST_CHOICES else ""
            raise SettingsError(f"More than one file has been {path}. Name one of these: {'; '.join(choices)}{more}.")
        return named

    def twins(self, deliveries: Collection[Delivery]) -> list[Delivery]:
        """The others with the same content that still count."""
        ids, contents = {one.id for one in deliveries}, {(one.source, one.content) for one in deliveries if one.content}
        others = (other for other in self._ledger.deliveries.values() if (other.source, other.content) in contents)
        return [other for other in others if other.id not in ids and other.id not in self._ledger.retired]

    @property
    def _without_rows(self) -> Mapping[str, str]:
        """For each copy, whole or stalled, the path of its original."""
        ids = {path: state.delivery if state.copy else state.start_of for path, state in self._ledger.files.items()}
        return {path: self._ledger.deliveries[id_].path for path, id_ in ids.items() if id_}

    def _choice(self, delivery: Delivery) -> str:
        name = delivery.path if self._named[delivery.path] == [delivery] else f"{delivery.path}@{delivery.id}"
        facts = [f"{delivery.rows:,} row{'s' * (delivery.rows != 1)}"]
        if landed_at := self._landed_at.get(delivery.id):
            facts.append(f"landed {landed_at:%Y-%m-%d %H:%M} UTC")
        if delivery.id in self._ledger.retired:
            facts.append("withdrawn")
        return f"{name} ({', '.join(facts)})"
