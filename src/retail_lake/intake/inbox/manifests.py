"""The manifests as they lie in their folder: a file for each recent load, packs of older ones, and a checkpoint.

Whatever takes a file's place is written before that file goes. So a kill loses nothing, and a reader finds one of them.
"""

from collections.abc import Mapping
from functools import lru_cache

import pyarrow as pa

from retail_lake.intake import limits
from retail_lake.intake.inbox import checkpoints
from retail_lake.intake.inbox.ledger import Ledger, Manifest
from retail_lake.intake.inbox.manifest_json import Stored, decode, encode
from retail_lake.lakehouse.errors import LakeError
from retail_lake.lakehouse.storage import Folder

# A pack is named for its first load, and a checkpoint for its last.
LOOSE, PACK, CHECKPOINT = ".json", ".pack.parquet", ".checkpoint.parquet"


def _name(load: int, suffix: str) -> str:
    return f"{load:010}{suffix}"


class Manifests:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        # The ledger as it was last added up, and the files that there were. A run asks for it several times.
        self._known: tuple[Ledger, frozenset[str]] | None = None
        self._pack = lru_cache(maxsize=1)(self._read_pack)

    def next_load(self) -> int:
        return max(self._loads(LOOSE), default=0) + 1

    def ledger(self) -> Ledger:
        names = frozenset(self._folder.names())
        known = self._known[0] if self._known and self._known[1] <= names else Ledger()
        newer, load = [], self._newest(above=known.load)
        while load > known.load:
            name = _name(load, CHECKPOINT)
            if not (start := checkpoints.read(self._folder, name) if name in names else None):
                manifest, load, start = self._committed(load)
                newer.append(manifest)
            known = start or known
        ledger = known.copy()
        for manifest in reversed(newer):
            ledger.apply(manifest)
        self._known = ledger, names
        return ledger.copy()

    def above(self, load: int) -> list[Manifest]:
        found, newest = [], self._newest(above=load)
        while newest > load:
            manifest, newest, _ = self._committed(newest)
            found.append(manifest)
        return found[::-1]

    def stored(self, load: int) -> Stored | None:
        """None if that load was not committed here."""
        try:
            return decode(self._folder.read(_name(load, LOOSE)))
        except FileNotFoundError:
            first = max((first for first in self._loads(PACK) if first <= load), default=None)
            content = self._pack(first).get(load) if first else None
            return decode(content) if content else None

    def commit(self, manifest: Manifest, previous: int) -> None:
        saved = self._loads(CHECKPOINT)
        for load in saved:
            if load >= manifest.load:  # It has outlived its manifests, as when an older backup was put over them.
                self._folder.delete(_name(load, CHECKPOINT))
        self._folder.write(_name(manifest.load, LOOSE), encode(Stored(manifest, previous)))
        last = max((load for load in saved if load < manifest.load), default=0)
        if manifest.load - last >= limits.CHECKPOINT_LOADS or len(manifest.files) >= limits.CHECKPOINT_FILES:
            self._checkpoint(self.ledger())

    def tidy(self) -> None:
        """Packs all manifests but the newest, without the copies of the ledger that format 1 kept in them."""
        import pyarrow.parquet as pq

        ledger = self.ledger()
        loose = sorted(load for load in self._loads(LOOSE) if load < ledger.load)
        if loose:
            self._checkpoint(ledger)
        for start in range(0, len(loose), limits.PACK_LOADS):
            loads = loose[start : start + limits.PACK_LOADS]
            # One that was torn is no commit, and is left out.
            whole = {load: encode(one._replace(snapshot=None)) for load in loads if (one := self.stored(load))}
            rows = pa.table([[*whole], [*whole.values()]], pa.schema({"load": pa.int64(), "manifest": pa.binary()}))
            pq.write_table(rows, content := pa.BufferOutputStream(), compression="zstd", write_page_checksum=True)
            self._folder.write(_name(loads[0], PACK), bytes(content.getvalue()))
            for load in loads:
                self._folder.delete(_name(load, LOOSE))

    def _checkpoint(self, ledger: Ledger) -> None:
        self._folder.write(_name(ledger.load, CHECKPOINT), checkpoints.encode(ledger))
        for load in self._loads(CHECKPOINT):
            if load < ledger.load:
                self._folder.delete(_name(load, CHECKPOINT))
        self._known = ledger, frozenset(self._folder.names())

    def _loads(self, suffix: str) -> list[int]:
        starts = (name.removesuffix(suffix) for name in self._folder.names() if name.endswith(suffix))
        return [int(start) for start in starts if start.isdecimal()]

    def _read_pack(self, first: int) -> Mapping[int, bytes]:
        import pyarrow.parquet as pq

        content = pa.BufferReader(self._folder.read(name := _name(first, PACK)))
        try:
            rows = pq.ParquetFile(content, page_checksum_verification=True).read().to_pydict()
        except (OSError, pa.ArrowInvalid) as error:
            raise LakeError(f"{self._folder.uri}/{name} is damaged. Restore it from a backup.") from error
        return dict(zip(rows["load"], rows["manifest"], strict=True))

    def _newest(self, above: int) -> int:
        """The last committed load, if it is a higher one. A checkpoint shows that its load was, at less cost."""
        saved, loads = self._loads(CHECKPOINT), sorted(self._loads(LOOSE), reverse=True)
        return next((load for load in loads if load <= above or load in saved or self.stored(load)), 0)

    def _committed(self, load: int) -> Stored:
        if stored := self.stored(load):
            return stored
        raise LakeError(
            f"The manifest of load {load} in {self._folder.uri} is missing or damaged, and later loads "
            "build on it. Restore it from a backup, or load the landing files into a new lake."
        )
