"""Where snapshots are sent. A target only ever adds files, so it needs no right to list, read or delete."""

import shutil
from importlib.util import find_spec
from pathlib import Path
from typing import Protocol

from retail_lake.lakehouse.errors import LakeError, one_line
from retail_lake.lakehouse.storage import Folder, is_remote

# The SDK would otherwise go on trying an unreachable workspace for five minutes.
RETRY_SECONDS = 30


class Destination(Protocol):
    uri: str

    def put(self, name: str, file: Path) -> None: ...


class FolderTarget:
    """A local folder, or a URI such as `s3://bucket/prefix`, for which AWS's usual variables and files apply."""

    def __init__(self, uri: str) -> None:
        self.uri = uri
        self._folder = Folder(uri)

    def put(self, name: str, file: Path) -> None:
        try:
            path = self._folder.path(name)
            if not is_remote(self.uri):
                Path(path).parent.mkdir(parents=True, exist_ok=True)
            with file.open("rb") as source, self._folder.filesystem.open_output_stream(path, compression=None) as sink:
                shutil.copyfileobj(source, sink)
        except (OSError, ValueError) as error:
            raise _cannot_write(self, error) from error


class VolumeTarget:
    """`/Volumes/<catalog>/<schema>/<volume>`, through the Files API. The SDK finds the workspace and credentials."""

    def __init__(self, uri: str) -> None:
        self.uri = uri.rstrip("/")
        if not self.uri.startswith("/Volumes/") or self.uri.count("/") < 4:
            raise LakeError(f"{uri} is not a Volume's path, which is /Volumes/<catalog>/<schema>/<volume>.")
        if not (find_spec("databricks") and find_spec("databricks.sdk")):
            raise LakeError("The Databricks SDK is not installed. Install Retail Lake with the extra `databricks`.")
        from databricks.sdk import WorkspaceClient
        from databricks.sdk.config import Config

        try:
            self._files = WorkspaceClient(config=Config(retry_timeout_seconds=RETRY_SECONDS)).files
        except ValueError as error:
            raise LakeError("Cannot sign in to Databricks. Set DATABRICKS_HOST and DATABRICKS_TOKEN.") from error

    def put(self, name: str, file: Path) -> None:
        try:
            with file.open("rb") as source:
                # No name is ever used twice, so this overwrites only an attempt that the SDK itself is repeating.
                self._files.upload(f"{self.uri}/{name}", source, overwrite=True)
        except OSError as error:  # The SDK's errors are of this kind too.
            raise _cannot_write(self, error) from error


def _cannot_write(target: Destination, error: Exception) -> LakeError:
    said = one_line(error).rstrip(".")
    return LakeError(f"Cannot write to {target.uri}: {said}. Check that it exists, and that you may write there.")
