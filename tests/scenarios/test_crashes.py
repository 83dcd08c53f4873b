"""A run is failed after each of its commits in turn. The next must end where a clean one does."""

import itertools
import resource
import shutil
import subprocess
import sys
import threading
from functools import partial

import pytest

import retail_lake
from retail_lake import LakeError, pipeline
from retail_lake.commands import repair
from retail_lake.intake import Inbox
from retail_lake.lakehouse.merge import Merger
from retail_lake.lakehouse.steps import Steps
from retail_lake.lakehouse.tables.folder import FolderTables
from retail_lake.lakehouse.tables.store import Tables
from retail_lake.state.lake import open_lake
from tests.scenarios import history

COMMITS = [
    (Inbox, "commit"),
    (Tables, "write"),
    (Merger, "_merge"),
    (FolderTables, "add_columns"),
    (FolderTables, "append_small"),
]


class Crash(BaseException):
    """Not an Exception, so that nothing is tidied or logged, as when a process is killed."""


def crashes_after(commits, action):
    """Whether `action` got as far as that many commits."""
    made, lock = itertools.count(1), threading.RLock()
    is_dead = threading.Event()

    def dying(original):
        def commit(*arguments, **options):
            with lock:
                if not is_dead.is_set():
                    original(*arguments, **options)
                if is_dead.is_set() or next(made) == commits:
                    is_dead.set()
                    raise Crash

        return commit

    with pytest.MonkeyPatch.context() as patch:
        for owner, name in COMMITS:
            patch.setattr(owner, name, dying(getattr(owner, name)))
        for module in (pipeline, repair):  # One step at a time, so that the order of the commits is fixed.
            patch.setattr(module, "Steps", partial(Steps, at_a_time=1))
        try:
            action()
        except Crash:
            return True
    return False


def first_run(shop):
    history.monday(shop)
    return retail_lake.run


def later_run(shop):
    history.monday(shop)
    shop.run()
    history.tuesday(shop)
    history.wednesday(shop)
    return retail_lake.run


def replay(shop):
    later_run(shop)(shop.settings)
    shop.configure("web", date_order="dmy")
    return retail_lake.replay


def withdraw(shop):
    later_run(shop)(shop.settings)
    return partial(retail_lake.withdraw, file="web/tuesday.csv")


@pytest.mark.slow
@pytest.mark.parametrize("prepare", [first_run, later_run, replay, withdraw])
def test_after_a_crash_readers_see_a_whole_run_and_a_plain_run_finishes_the_work(tmp_path, prepare):
    start = history.new_shop(tmp_path / "start")
    action = prepare(start)
    clean = start.copy(tmp_path / "clean")
    action(clean.settings)
    wanted = clean.tables()
    whole_runs = [wanted, start.tables()] if prepare is not first_run else None

    for commits in itertools.count(1):
        shop = start.copy(tmp_path / str(commits))
        if prepare is withdraw:
            shop.run()  # Or its first commit would only note that the files were copied.
        if not crashes_after(commits, partial(action, shop.settings)):
            break
        assert whole_runs is None or shop.tables() in whole_runs
        shop.run()
        assert shop.tables() == wanted, f"after commit {commits}"
        shutil.rmtree(shop.root)
    assert commits > 6


def test_a_second_writer_is_turned_away_and_a_killed_one_leaves_no_lock(shop):
    hold = (
        "import sys, retail_lake.state.lake as l; from retail_lake import load_settings\n"
        "with l.open_lake(load_settings(sys.argv[1])).writing(): print(flush=True); input()"
    )
    with subprocess.Popen(
        [sys.executable, "-c", hold, shop.config], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as first:
        first.stdout.readline()
        with pytest.raises(LakeError, match="Another run is writing"):
            shop.run()
        first.kill()
    assert shop.run().status == "nothing_new"


@pytest.mark.parametrize("most_bytes", [1_000, 8_000])
def test_a_disk_that_takes_no_more_fails_the_run_and_the_next_recovers(tmp_path, on_sail, most_bytes):
    shop = history.new_shop(tmp_path)
    for day in history.DAYS:
        day(shop)
    failed = subprocess.run(
        [sys.executable, "-B", "-m", "retail_lake", "run", "--config", shop.config],
        preexec_fn=partial(resource.setrlimit, resource.RLIMIT_FSIZE, (most_bytes, most_bytes)),
        capture_output=True,
        text=True,
    )
    assert failed.returncode == 1
    assert "too large" in failed.stderr.splitlines()[-1]
    assert "Traceback" not in failed.stderr
    shop.run()
    assert shop.tables() == on_sail.tables()


def test_a_lake_of_a_later_format_is_left_alone(shop):
    shop.lake.mkdir()
    (shop.lake / "_format.json").write_text('{"format_version": 99}')
    with pytest.raises(LakeError, match="has format 99"):
        open_lake(shop.settings)
