"""The inbox: a folder of Parquet for each source, and the manifests that commit it. It has one writer at a time."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime

import pyarrow as pa
from pyarrow import fs

from retail_lake.intake import limits
from retail_lake.intake.inbox.ledger import Ledger, Manifest, Notes
from retail_lake.intake.inbox.manifest_json import Stored, decode, encode
from retail_lake.intake.inbox.parquet import PLACE, inbox_schema, load_of
from retail_lake.intake.source import Source
from retail_lake.lakehouse.errors import LakeError
from retail_lake.lakehouse.storage import Folder

_MANIFESTS = "_manifests"
_MANIFEST_NAME = re.compile(r"(\d+)\.json")


class Inbox:
    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self._manifests = folder / _MANIFESTS

    def ledger(self) -> Ledger:
        """The fold of all manifests."""
        ledger, newer = Ledger(), []
        for stored in self._newest_first(above=0):
            newer.append(stored.manifest)
            if stored.snapshot:
                ledger = stored.snapshot
                break
        for manifest in reversed(newer):
            ledger.apply(manifest)
        return ledger

    def manifests(self, above: int) -> list[Manifest]:
        """The committed loads with a higher id, in order."""
        return [stored.manifest for stored in self._newest_first(above)][::-1]

    def manifest(self, load: int) -> Manifest | None:
        """None if that load was not committed here."""
        name = f"{load:010}.json"
        stored = decode(self._manifests.read(name)) if self._manifests.exists(name) else None
        return stored.manifest if stored else None

    def data(self, source: str) -> Folder:
        return self.folder / source

    def table_copies(self, source: str) -> Folder:
        """What a source's database table last held. It is intake's state, like the manifests beside it."""
        return self._manifests / "tables" / source

    def schema(self, ledger: Ledger, source: Source) -> pa.Schema:
        """Covers every Parquet file of the source. A file lacks the extra columns that came after it."""
        has_place = PLACE in ledger.present_columns.get(source.name, ())
        return inbox_schema(source, ledger.extra_columns.get(source.name, []), has_place=has_place)

    def record(
        self,
        *,
        notes: Notes | None = None,
        retire: Iterable[int] = (),
        present_columns: Mapping[str, list[str]] | None = None,
    ) -> Manifest:
        """Commits a load with no rows."""
        ledger = self.ledger()
        retired = set(retire)
        if unknown := retired - ledger.deliveries.keys():
            raise LakeError(f"The inbox {self.folder.uri} has no delivery {min(unknown)}; retire one that it lists.")
        patches = {topic: dict(patch) for topic, patch in (notes or {}).items()}
        with self.writing():
            self.discard_uncommitted(ledger)
            manifest = Manifest(self.next_load(), datetime.now(UTC), retired=sorted(retired), notes=patches)
            manifest.present_columns.update(present_columns or {})
            self.commit(manifest, ledger)
        return manifest

    def clean(self, through_load: int) -> int:
        """Deletes the Parquet of the loads up to `through_load`, and counts the files. Manifests stay."""
        with self.writing():
            return self._delete([path for path, load in self._parquet() if load <= through_load])

    def discard_uncommitted(self, ledger: Ledger) -> None:
        """Comes before every commit, so that no commit can adopt the Parquet of a load that failed."""
        self._delete([path for path, load in self._parquet() if load > ledger.load])

    def next_load(self) -> int:
        return max(self._names(), default=0) + 1

    def commit(self, manifest: Manifest, ledger: Ledger) -> None:
        """`ledger` is the one before this load."""
        is_due = manifest.load // limits.SNAPSHOT_EVERY > ledger.load // limits.SNAPSHOT_EVERY
        content = encode(Stored(manifest, ledger.load, ledger if is_due else None))
        self._manifests.write(f"{manifest.load:010}.json", content)

    @contextmanager
    def writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise LakeError(
                f"Cannot write the inbox {self.folder.uri}: {error}. Check free space and permissions, then run again."
            ) from error

    def _names(self) -> dict[int, str]:
        return {int(match[1]): name for name in self._manifests.files() if (match := _MANIFEST_NAME.fullmatch(name))}

    def _newest_first(self, above: int) -> Iterator[Stored]:
        names = self._names()
        newest = (decode(self._manifests.read(names[load])) for load in sorted(names, reverse=True) if load > above)
        stored = next(filter(None, newest), None)
        while stored:
            yield stored
            load = stored.previous
            if load <= above:
                return
            stored = decode(self._manifests.read(names[load])) if load in names else None
            if stored is None:
                raise LakeError(
                    f"The manifest of load {load} in {self._manifests.uri} is missing or damaged, and later loads "
                    "build on it. Restore it from a backup, or load the landing files into a new lake."
                )

    def _parquet(self) -> Iterator[tuple[str, int]]:
        selector = fs.FileSelector(self.folder.path(), allow_not_found=True)
        for entry in self.folder.filesystem.get_file_info(selector):
            if entry.type == fs.FileType.Directory and entry.base_name != _MANIFESTS:
                for name in self.data(entry.base_name).files():
                    if load := load_of(name):
                        yield f"{entry.base_name}/{name}", load

    def _delete(self, paths: list[str]) -> int:
        for path in paths:
            self.folder.delete(path)
        return len(paths)
