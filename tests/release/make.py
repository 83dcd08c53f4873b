"""Makes `lake.tar.xz` and `surface.yml` with the release's own code, which it takes from git. It needs Java.

    python -m tests.release.make

The tests only read those two files. Make them again to add a case to the story, never to make a test pass.
"""

import io
import json
import multiprocessing
import os
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import yaml

from tests.release import archive, story

RELEASE = "57416b6"
HERE = Path(__file__).parent
KILLED = 9


def _settings(root, engine="sail"):
    from retail_lake import load_settings

    return load_settings(root / "retail-lake.yml", engine=engine)


def _first_week_on_spark(root):
    import retail_lake

    (root / "retail-lake.yml").write_text(story.SETTINGS)
    story.first_week(root / "landing")
    retail_lake.run(_settings(root, "spark"))


def _second_week_and_a_withdrawal(root):
    import retail_lake

    story.second_week(root / "landing")
    retail_lake.run(_settings(root))
    retail_lake.withdraw(_settings(root), story.WITHDRAWN)


def _third_week_until_killed(root):
    import retail_lake

    def die_at_gold(step, _seconds):
        if step.startswith("gold/"):
            os._exit(KILLED)

    story.third_week(root / "landing")
    retail_lake.run(_settings(root), on_step=die_at_gold)


def _record(root):
    from tests.release.figures import all_figures
    from tests.release.surface import surface
    from tests.release.tour import tour

    (root / archive.FIGURES).write_text(json.dumps(all_figures(_settings(root))))
    with tempfile.TemporaryDirectory() as folder:
        facts = surface(_settings(root), tour(Path(folder)))
    listed = yaml.safe_dump(facts, sort_keys=False, default_flow_style=None, width=100)
    (HERE / "surface.yml").write_text(f"# The interface of {RELEASE}, as make.py wrote it.\n{listed}")


def _in_a_process(stage, root, wanted_status=0):
    """A new process starts with this one's `sys.path`, and so imports the release."""
    process = multiprocessing.get_context("spawn").Process(target=stage, args=(root,))
    process.start()
    process.join()
    if process.exitcode != wanted_status:
        sys.exit(f"{stage.__name__} ended with status {process.exitcode}.")


def main():
    source = subprocess.run(["git", "archive", RELEASE], cwd=HERE.parents[1], check=True, stdout=subprocess.PIPE).stdout
    with tempfile.TemporaryDirectory() as release, tempfile.TemporaryDirectory() as folder:
        with tarfile.open(fileobj=io.BytesIO(source)) as files:
            files.extractall(release, filter="data")
        sys.path.insert(0, f"{release}/src")
        root = Path(folder).resolve()
        _in_a_process(_first_week_on_spark, root)
        _in_a_process(_second_week_and_a_withdrawal, root)
        _in_a_process(_third_week_until_killed, root, KILLED)
        _in_a_process(_record, root)
        archive.pack(root)


if __name__ == "__main__":
    main()
