"""The inbox: a folder of Parquet for each source, and the manifests that commit it. It has one writer at a time."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime

import pyarrow as pa
from pyarrow import fs

from retail_lake.intake.inbox.ledger import Ledger, Manifest, Notes
from retail_lake.intake.inbox.manifests import Manifests
from retail_lake.intake.inbox.parquet import PLACE, inbox_schema, load_of
from retail_lake.intake.source import Source
from retail_lake.lakehouse.errors import LakeError
from retail_lake.lakehouse.lock import require_lease
from retail_lake.lakehouse.storage import Folder

_MANIFESTS = "_manifests"


class Inbox:
    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self._manifests = Manifests(folder / _MANIFESTS)

    def ledger(self) -> Ledger:
        """The fold of all manifests."""
        return self._manifests.ledger()

    def manifests(self, above: int) -> list[Manifest]:
        """The committed loads with a higher id, in order."""
        return self._manifests.above(above)

    def manifest(self, load: int) -> Manifest | None:
        """None if that load was not committed here."""
        stored = self._manifests.stored(load)
        return stored.manifest if stored else None

    def data(self, source: str) -> Folder:
        return self.folder / source

    def table_copies(self, source: str) -> Folder:
        """What a source's database table last held. It is intake's state, like the manifests beside it."""
        return self.folder / _MANIFESTS / "tables" / source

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
        """Deletes the Parquet of the loads up to `through_load`, and counts the files. Manifests are packed."""
        with self.writing():
            self._manifests.tidy()
            return self._delete([path for path, load in self._parquet() if load <= through_load])

    def discard_uncommitted(self, ledger: Ledger) -> None:
        """Comes before every commit, so that no commit can adopt the Parquet of a load that failed."""
        self._delete([path for path, load in self._parquet() if load > ledger.load])

    def next_load(self) -> int:
        return self._manifests.next_load()

    def commit(self, manifest: Manifest, ledger: Ledger) -> None:
        """`ledger` is the one before this load."""
        require_lease(self.folder, afresh=True)
        self._manifests.commit(manifest, ledger.load)

    @contextmanager
    def writing(self) -> Iterator[None]:
        require_lease(self.folder)
        try:
            yield
        except OSError as error:
            raise LakeError(
                f"Cannot write the inbox {self.folder.uri}: {error}. Check free space and permissions, then run again."
            ) from error

    def _parquet(self) -> Iterator[tuple[str, int]]:
        selector = fs.FileSelector(self.folder.path(), allow_not_found=True)
        for entry in self.folder.filesystem.get_file_info(selector):
            if entry.type == fs.FileType.Directory and entry.base_name != _MANIFESTS:
                for name in self.data(entry.base_name).names():
                    if load := load_of(name):
                        yield f"{entry.base_name}/{name}", load

    def _delete(self, paths: list[str]) -> int:
        for path in paths:
            self.folder.delete(path)
        return len(paths)
