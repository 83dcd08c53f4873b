"""Running a dbt project in this process. Its target `local` is a Spark session over the tables under a folder.

A local Spark's catalog ends with the process, so the tables are entered in it anew each time, and the views made again.
"""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from retail_lake.lakehouse.errors import LakeError, one_line
from retail_lake.lakehouse.lock import writing_to
from retail_lake.lakehouse.sql import literal, quoted
from retail_lake.lakehouse.tables.folder import FolderTables

LOCAL_TARGET = "local"
NEED_NO_SPARK = {"clean", "deps", "init", "list", "ls", "parse", "serve"}


def _needs_local_spark(arguments: Sequence[str]) -> bool:
    parser = argparse.ArgumentParser("dbt", add_help=False, allow_abbrev=False)
    parser.add_argument("--target", "-t", default=os.environ.get("DBT_TARGET") or LOCAL_TARGET)
    parser.add_argument("--help", "-h", "--version", "-V", action="store_true")
    known, others = parser.parse_known_args(arguments)
    command = others[1:2] if others[:1] == ["docs"] else others[:1]
    return known.target == LOCAL_TARGET and not known.help and NEED_NO_SPARK.isdisjoint(command)


@dataclass(frozen=True)
class DbtProject:
    """`folder` has dbt_project.yml and profiles.yml, and is never written to. Use one project, once, in a process."""

    folder: Path
    tables: FolderTables
    # What the local target calls each layer that the project reads, and the one that it `builds`.
    schemas: Mapping[str, str]
    builds: str
    # A layer that it also writes, before it tests and publishes.
    drafts: str | None = None

    def __post_init__(self) -> None:
        if not (find_spec("dbt") and find_spec("dbt.cli")):
            raise LakeError("dbt is not installed. Install Retail Lake with the extra `dbt`.")

    def build(self) -> int:
        """Builds every model on the local target. Returns the number of tests, all of which passed."""
        with self._on_local_spark():
            results = self._invoke(["build", "--target", LOCAL_TARGET])
        return sum(result.node.resource_type == "test" for result in results)

    def command(self, arguments: Sequence[str]) -> None:
        """Any of dbt's commands, on any target."""
        if not _needs_local_spark(arguments):
            self._invoke(arguments)
            return
        with self._on_local_spark():
            if self._names(self.builds):
                self._invoke(["run", "--quiet", "--no-write-json", "--select", "config.materialized:view"])
            self._invoke(arguments)

    def _names(self, layer: str) -> list[str]:
        return sorted(path.name for path in Path(self.tables.uri(layer)).glob("[!._]*") if path.is_dir())

    @contextmanager
    def _on_local_spark(self) -> Iterator[None]:
        with writing_to(self.tables.files):
            for layer, schema in self.schemas.items():
                self.tables.spark.sql(f"CREATE SCHEMA {quoted(schema)} LOCATION {literal(self.tables.uri(layer))}")
                for name in self._names(layer):
                    self._enter(f"{layer}/{name}", f"{quoted(schema)}.{quoted(name)}")
            yield

    def _enter(self, name: str, sql_name: str) -> None:
        folder = self.tables.files / name
        if self.tables.exists(name):
            self.tables.spark.sql(f"CREATE TABLE {sql_name} USING delta LOCATION {literal(folder.uri)}")
        elif name.partition("/")[0] in (self.builds, self.drafts) and folder.exists("_delta_log"):
            # A first build was killed before its commit, and Delta makes no table in a folder that has files.
            folder.remove()

    def _invoke(self, arguments: Sequence[str]) -> Any:
        from dbt.cli.main import dbtRunner

        work = self.tables.files / "_dbt"
        # As variables, since not every command takes them as options.
        os.environ.update(
            DBT_PROJECT_DIR=str(self.folder),
            DBT_PROFILES_DIR=str(self.folder),
            DBT_TARGET_PATH=(work / "target").uri,
            DBT_LOG_PATH=(work / "logs").uri,
            DBT_SEND_ANONYMOUS_USAGE_STATS="false",
        )
        os.environ.setdefault("DBT_USE_COLORS", str(sys.stdout.isatty()))
        outcome = dbtRunner().invoke(list(arguments))
        if isinstance(outcome.exception, KeyboardInterrupt):
            raise outcome.exception
        if outcome.exception:
            raise LakeError(f"dbt stopped. {one_line(outcome.exception)}") from outcome.exception
        if not outcome.success:
            results = getattr(outcome.result, "results", [])
            failed = [result.node.name for result in results if result.status in ("error", "fail") and result.node]
            raise LakeError(f"dbt failed{' on ' if failed else ''}{', '.join(failed)}. See {work.uri}/logs/dbt.log.")
        return outcome.result
