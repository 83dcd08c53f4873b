"""Timing a contender's process, and watching the memory of it and its children."""

import json
import os
import re
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil


@dataclass
class Measured:
    seconds: float
    peak_bytes: int = 0
    steps: dict[str, float] = field(default_factory=dict)
    counts: dict[str, int] = field(default_factory=dict)


def commits_in(lake):
    return set(lake.rglob("_delta_log/*[0-9].json"))


def own_memory(process):
    """Until it starts its own program, a child shows all of its parent's. The JVM starts one for most files."""
    try:
        is_a_copy = process.cmdline() == psutil.Process(process.ppid()).cmdline()
        return 0 if is_a_copy else process.memory_info().rss
    except psutil.NoSuchProcess:  # It has ended, though it may stay listed for as long as its parent runs.
        return 0


class Contender:
    def __init__(self, name, landing, lake, variables):
        self._log = lake.with_suffix(".log")
        self._lake, self._commits = lake, commits_in(lake)
        self._peak, self._started = 0, time.perf_counter()
        with self._log.open("a") as log:
            self._process = psutil.Popen(
                [sys.executable, Path(__file__).with_name("contender.py"), name, landing, lake],
                **dict.fromkeys(("stdin", "stdout"), subprocess.PIPE),
                stderr=log,
                text=True,
                cwd=lake.parent,
                env={"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable, **os.environ, **variables},
            )
        threading.Thread(target=self._watch, daemon=True).start()

    def _watch(self):
        while self._process.returncode is None:
            with suppress(psutil.NoSuchProcess):  # It has just ended.
                family = [self._process, *self._process.children(recursive=True)]
                self._peak = max(self._peak, sum(map(own_memory, family)))
            time.sleep(0.1)

    def first_run(self):
        for line in self._process.stdout:
            if line.startswith("steps "):
                seconds, (steps, counts) = time.perf_counter() - self._started, json.loads(line[6:])
                before, self._commits = self._commits, commits_in(self._lake)
                new = self._commits - before
                counts |= {"commits": len(new), "tables changed": len({commit.parent for commit in new})}
                counts["MERGEs"] = sum(bool(re.search(r'"operation": ?"MERGE"', one.read_text())) for one in new)
                return Measured(seconds, self._peak, steps, counts)
        raise SystemExit(f"The contender failed:\n{self._log.read_text()[-3000:]}")

    def next_run(self):
        self._peak, self._started = 0, time.perf_counter()
        print(file=self._process.stdin, flush=True)
        return self.first_run()

    def stop(self):
        """Returns the seconds that it took."""
        started = time.perf_counter()
        self._process.communicate()
        return time.perf_counter() - started

    def only_run(self):
        measured = self.first_run()
        measured.seconds += self.stop()
        return measured
