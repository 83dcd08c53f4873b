"""One writer at a time on storage that has no locks, such as a bucket or a Volume.

A writer puts a claim in a folder and then lists the folder. The store shows each write to every later listing, so of
two writers at least one sees the other, and steps back. A claim lapses by the store's own clock unless it is renewed.
"""

import logging
import random
import time
import uuid
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from threading import Event, Lock, Thread
from typing import Self

from pydantic import TypeAdapter, ValidationError

from retail_lake.lakehouse.errors import AnotherWriter, one_line
from retail_lake.lakehouse.storage import Folder

log = logging.getLogger(__name__)

LEASE_SECONDS = 120.0
RENEWALS_PER_LEASE = 8
# The holder gives up this early, which leaves time for a commit that is on its way.
SHARE_TRUSTED = 0.75
# Writers that ask at the same instant both step back, and ask again after a pause.
MOST_TRIES, LONGEST_PAUSE_SECONDS = 12, 0.6


class LeaseLost(AnotherWriter):
    pass


@dataclass(frozen=True)
class Claim:
    holder: str = "another process"
    # Names the lock that its writer also holds, on its own machine.
    lock: str = ""
    # None while it only asks.
    since: datetime | None = None


_CLAIM = TypeAdapter(Claim)


def claims_in(lake: Folder, own: str = "") -> tuple[dict[str, Claim], list[str]]:
    """The others that are in force, and the names of those that have lapsed. The time is that of `own`, if given."""
    folder = lake / "_lease"
    times = {name: (info.mtime_ns or 0) / 1e9 for name, info in folder.files().items()}
    now = times.pop(own, time.time())
    lapsed, in_force = [name for name, at in times.items() if now - at > LEASE_SECONDS], {}
    for name in times.keys() - lapsed:
        try:
            in_force[name] = _CLAIM.validate_json(folder.read(name))
        except (OSError, ValidationError):  # It is being written or deleted. Until that is known, it counts.
            in_force[name] = Claim()
    return in_force, lapsed


class Lease:
    """The caller holds the local `lock`, so any other claim under that lock is a dead process's."""

    def __init__(self, lake: Folder, holder: str, lock: str) -> None:
        self._lake, self._folder, self._name = lake, lake / "_lease", f"{uuid.uuid4().hex}.json"
        self._claim = Claim(holder, lock)
        self._good_until = 0.0
        self._renewing, self._done = Lock(), Event()
        self._renewer = Thread(target=self._keep_renewing, daemon=True)

    def __enter__(self) -> Self:
        for _ in range(MOST_TRIES):
            self._write()
            claims, lapsed = claims_in(self._lake, self._name)
            if not (rivals := [claim for claim in claims.values() if claim.lock != self._claim.lock]):
                self._delete(*claims, *lapsed)
                self._claim = replace(self._claim, since=datetime.now(UTC))
                self._write()
                self._renewer.start()
                return self
            self._delete(self._name)
            if (rival := max(rivals, key=lambda claim: claim.since is not None)).since:
                break
            time.sleep(random.uniform(0, LONGEST_PAUSE_SECONDS))
        since = f", since {rival.since:%Y-%m-%d %H:%M:%S} UTC" if rival.since else ""
        raise AnotherWriter(
            f"Another run is writing to {self._lake.uri}: {rival.holder}{since}. Try again when it has finished. "
            f"If it was killed, its lease ends within {LEASE_SECONDS:g} seconds."
        )

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._renewer.join()
        try:
            self._delete(self._name)
        except OSError as error:
            log.warning("The lease on %s was not given back, and will lapse: %s", self._lake.uri, one_line(error))

    def require(self) -> None:
        """Asks the store nothing."""
        if time.time() >= self._good_until:
            raise LeaseLost(
                f"This run lost its lease on {self._lake.uri}, as after a long pause or a broken connection, and "
                "stopped before it published. Another may be writing there now. The next run carries on."
            )

    def renew(self) -> None:
        with self._renewing:
            self.require()
            since, others = self._claim.since, claims_in(self._lake)[0]
            # Where listings lag, two may both have taken it. The earlier keeps it.
            if not self._folder.exists(self._name) or any(
                o.since and since and o.since < since for o in others.values()
            ):
                self._good_until = 0.0
            else:
                self._write()
            self.require()

    def _write(self) -> None:
        started = time.time()
        self._folder.write(self._name, _CLAIM.dump_json(self._claim))
        if not self._good_until or time.time() < self._good_until:  # One that lapsed on the way stays lost.
            self._good_until = started + LEASE_SECONDS * SHARE_TRUSTED

    def _delete(self, *names: str) -> None:
        for name in names:
            with suppress(FileNotFoundError):
                self._folder.delete(name)

    def _keep_renewing(self) -> None:
        while not self._done.wait(LEASE_SECONDS / RENEWALS_PER_LEASE):
            try:
                self.renew()
            except LeaseLost:
                return  # The writer is told at its next write.
            except OSError as error:
                log.warning("The lease on %s could not be renewed: %s", self._lake.uri, one_line(error))
