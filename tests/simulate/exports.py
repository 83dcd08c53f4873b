"""Reading simulated files with nothing but the standard library."""

import csv
from pathlib import Path

from retail_lake.config.kinds import KINDS


def read(landing, feed):
    files = [*Path(landing).glob(KINDS[feed].growing_file), *sorted(Path(landing).glob(f"{feed}/*.csv"))]
    return [row for file in files for row in csv.DictReader(file.read_text().splitlines())]


def contents(landing):
    """The bytes of each file that intake would see."""
    files = [file for file in Path(landing).rglob("*") if file.is_file() and ".simulator" not in file.parts]
    return {str(file.relative_to(landing)): file.read_bytes() for file in files}
