"""Putting a batch into the landing folder, whole or not at all.

A batch is first staged out of intake's sight. Saving the world is the commit. Only then do rows reach the feeds' files,
by steps that can be repeated, so whoever opens the folder next finishes what a killed process left. No byte is ever
taken back, since a run may already have read it.
"""

import shutil
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path
from zipfile import BadZipFile

from filelock import FileLock, Timeout

from retail_lake.config import SETTINGS_FILE
from retail_lake.config.kinds import KINDS, SIMULATED_WORLD, KindName
from retail_lake.lakehouse.errors import LakeError, SettingsError
from retail_lake.lakehouse.storage import Folder, is_on_a_disk
from retail_lake.simulate import exchange, text
from retail_lake.simulate.world import Books, World

# Intake passes over names that start with a dot.
OURS = ".simulator"
WORLD, TRUTH = SIMULATED_WORLD, f"{OURS}/truth.json"
GROWING = {kind.growing_file for kind in KINDS.values()}


class Exports:
    def __init__(self, uri: str, lake: str | None = None) -> None:
        self.folder = Folder(uri)
        self.can_append = is_on_a_disk(uri)
        self._lake = f"{lake}/".removeprefix(f"{uri}/") if lake else None

    @property
    def has_world(self) -> bool:
        return self.folder.exists(WORLD)

    @contextmanager
    def opened(self) -> Iterator[World | None]:
        """The world as it was last saved, with all of its rows in place."""
        (self.folder / OURS).create()
        # Object stores have no locks.
        lock = FileLock(self.folder.path(f"{OURS}/lock"), timeout=2) if self.can_append else nullcontext()
        try:
            with lock:
                world = self._read() if self.has_world else None
                if world:
                    self._finish(world.books)
                yield world
        except Timeout as error:
            raise LakeError(f"Another simulator is writing to {self.folder.uri}. Try again when it stops.") from error

    def _read(self) -> World:
        try:
            return World.from_bytes(self.folder.read(WORLD))
        except (BadZipFile, EOFError, KeyError, ValueError) as error:
            raise LakeError(f"{self.folder.uri}/{WORLD} cannot be read. Simulate into an empty folder.") from error

    def refuse_other_files(self, ours: Mapping[str, int]) -> None:
        """Made-up rows must never mix with real ones."""
        if self.folder.filesystem.get_file_info(self.folder.path()).is_file:
            raise SettingsError(f"--landing: {self.folder.uri} is a file. Name an empty folder.")
        sizes = {name: info.size for name, info in self.folder.files(recursive=True).items() if self._is_data(name)}
        if others := sorted(sizes.keys() - ours.keys()):
            raise SettingsError(
                f"{self.folder.uri} holds files that were not simulated, such as {others[0]}, and was left as it is. "
                "Name an empty folder with `--landing`."
            )
        # Files that no longer grow may have been archived.
        for name in sorted(sizes.keys() | (ours.keys() & GROWING)):
            if sizes.get(name) != ours[name]:
                raise self._changed(name)

    def _is_data(self, name: str) -> bool:
        is_hidden = any(part.startswith(".") for part in name.split("/"))
        return not (is_hidden or name == SETTINGS_FILE or (self._lake and name.startswith(self._lake)))

    def _changed(self, name: str) -> SettingsError:
        return SettingsError(
            f"{self.folder.uri}/{name} has changed since it was simulated. Name an empty folder with `--landing`."
        )

    def commit(self, world: World, batch: Mapping[KindName, text.Rows]) -> None:
        books, staged = world.books, self._staging(world.books)
        # A batch of this number may have been staged before, and never committed.
        staged.remove()
        contents = {TRUTH: books.truth.model_dump_json(indent=1).encode()}
        rates = exchange.rates_file(world.rupee_rates, books.opened_at)
        if books.files.get(exchange.FILE) != len(rates) or not self.folder.exists(exchange.FILE):
            contents[exchange.FILE], books.files[exchange.FILE] = rates, len(rates)
        for feed, rows in batch.items():
            header, lines = text.as_csv(feed, rows)
            is_growing = feed in KINDS and not books.new_files
            name = KINDS[feed].growing_file if is_growing else f"{feed}/simulated-{books.batch:08}.csv"
            if lines:
                contents[name] = lines if name in books.files else header + lines
                books.files[name] = books.files.get(name, 0) + len(contents[name])
        for name, content in (contents | {WORLD: world.to_bytes()}).items():
            staged.write(_flat(name), content)
        try:
            self._move(staged, WORLD)
            self._finish(books)
        except KeyboardInterrupt:
            if not staged.exists(_flat(WORLD)):
                self._finish(books)
            raise

    def _staging(self, books: Books) -> Folder:
        return self.folder / OURS / f"batch-{books.batch}"

    def _finish(self, books: Books) -> None:
        staged = self._staging(books)
        for name in _in_order(staged.files(), books):
            if name in GROWING:
                self._append(staged, name, books.files[name])
            else:
                self._move(staged, name)
        staged.remove()

    def _move(self, staged: Folder, name: str) -> None:
        (self.folder / name.rpartition("/")[0]).create()
        if self.can_append:
            self.folder.filesystem.move(staged.path(_flat(name)), self.folder.path(name))
        else:  # A Volume may have no rename. There, as in a bucket, a file appears whole when it is closed.
            self.folder.write(name, staged.read(_flat(name)))
            staged.delete(_flat(name))

    def _append(self, staged: Folder, name: str, final_size: int) -> None:
        source, target = Path(staged.path(name)), Path(self.folder.path(name))
        missing, size = final_size - (target.stat().st_size if target.exists() else 0), source.stat().st_size
        if not 0 <= missing <= size:
            raise self._changed(name)
        with source.open("rb") as rows, target.open("ab") as file:
            rows.seek(size - missing)
            shutil.copyfileobj(rows, file, max(missing, 1))


def _flat(name: str) -> str:
    return name.replace("/", "+")


def _in_order(staged: Collection[str], books: Books) -> list[str]:
    """Rates come before the sales that need them, and the truth after the rows that it describes."""
    names = dict.fromkeys([exchange.FILE, *books.files, TRUTH])
    return [name for name in names if _flat(name) in staged]
