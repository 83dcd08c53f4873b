"""A folder on any file system that pyarrow reaches: a local disk, a Databricks Volume, S3."""

import os
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from pyarrow import fs

# Databricks' mounts of an object store. They look like a disk, but have no locks, no appends and no ctime.
MOUNTED_STORES = ("/Volumes/", "/dbfs/")


def is_remote(uri: str) -> bool:
    return "://" in uri


def is_on_a_disk(uri: str) -> bool:
    return not is_remote(uri) and not uri.startswith(MOUNTED_STORES)


def is_on_s3(uri: str) -> bool:
    return uri.startswith(("s3://", "s3a://"))


def s3_endpoint() -> str | None:
    """That of a store other than Amazon's."""
    return os.environ.get("AWS_ENDPOINT_URL_S3") or os.environ.get("AWS_ENDPOINT_URL") or None


def s3_region() -> str | None:
    return os.environ.get("AWS_REGION") or os.environ.get("AWS_DEFAULT_REGION") or None


@lru_cache(maxsize=8)
def _s3(bucket: str, endpoint: str | None, region: str | None) -> fs.FileSystem:
    """One for all of a bucket's folders, since each new one looks for credentials and opens connections again."""
    if endpoint:
        return fs.S3FileSystem(endpoint_override=endpoint, region=region)
    return fs.S3FileSystem(region=fs.resolve_s3_region(bucket))


@dataclass(frozen=True)
class Folder:
    """`uri` is an absolute path or a URI. Names are relative to it, with forward slashes."""

    uri: str

    @cached_property
    def _location(self) -> tuple[fs.FileSystem, str]:
        if is_on_s3(self.uri):
            path = self.uri.partition("://")[2].rstrip("/")
            return _s3(path.partition("/")[0], s3_endpoint(), s3_region()), path
        if is_remote(self.uri):
            filesystem, path = fs.FileSystem.from_uri(self.uri)
            return filesystem, path.rstrip("/")
        return fs.LocalFileSystem(), Path(self.uri).absolute().as_posix()

    @property
    def filesystem(self) -> fs.FileSystem:
        return self._location[0]

    def path(self, name: str = "") -> str:
        """The path as `filesystem` takes it."""
        return f"{self._location[1]}/{name}" if name else self._location[1]

    def __truediv__(self, name: str) -> "Folder":
        return Folder(f"{self.uri.rstrip('/')}/{name}")

    def exists(self, name: str = "") -> bool:
        return bool(self.filesystem.get_file_info(self.path(name)).type != fs.FileType.NotFound)

    def files(self, *, recursive: bool = False) -> dict[str, fs.FileInfo]:
        """The files in the folder, by name. A folder that does not exist has none."""
        selector = fs.FileSelector(self.path(), allow_not_found=True, recursive=recursive)
        return {
            info.path.removeprefix(self.path() + "/"): info
            for info in self.filesystem.get_file_info(selector)
            if info.is_file
        }

    def names(self) -> list[str]:
        """Much quicker than `files` on a disk, where it also names folders."""
        if is_remote(self.uri):
            return [*self.files()]
        try:
            return os.listdir(self.path())  # noqa: PTH208
        except (FileNotFoundError, NotADirectoryError):
            return []

    def create(self) -> None:
        self.filesystem.create_dir(self.path())

    def read(self, name: str) -> bytes:
        with self.filesystem.open_input_stream(self.path(name), compression=None) as stream:
            return bytes(stream.read())

    def write(self, name: str, content: bytes) -> None:
        self.create()
        with self.filesystem.open_output_stream(self.path(name), compression=None) as stream:
            stream.write(content)

    def delete(self, name: str) -> None:
        self.filesystem.delete_file(self.path(name))

    def remove(self) -> None:
        """Delete the folder and all in it, if it exists."""
        if self.exists():
            self.filesystem.delete_dir(self.path())
