"""What a lake says of runs that went wrong, and of files that it did not read."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import retail_lake
from retail_lake import pipeline
from retail_lake.audit import unforeseen
from retail_lake.audit.journal import KILLED
from retail_lake.intake.landing.load import Load
from retail_lake.lakehouse.errors import without_secrets
from retail_lake.lakehouse.merge import Merger
from tests.shop import HEADERS

SALE = "1,A,2,2024-03-01 10:00,10,1,UK,Leeds"
KILLED_AT = """
import os, signal, sys, retail_lake
from retail_lake.audit.journal import Journal
def die(*_): os.kill(os.getpid(), signal.SIGKILL)
if sys.argv[2] == "its end": Journal._settle_last_failure = die
retail_lake.run(retail_lake.load_settings(sys.argv[1]), on_step=lambda step, _: step == sys.argv[2] and die())
"""


def runs(shop):
    return retail_lake.status(shop.settings).recent_runs[::-1]


def log_named_in(text):
    return Path(re.search(r"The trace is in (\S+)\.$", text.strip())[1])


def test_a_killed_run_is_recorded_once_by_the_next(shop):
    shop.land("web/1.csv", SALE)
    for step in ("start", "its end"):
        assert subprocess.run([sys.executable, "-c", KILLED_AT, shop.config, step]).returncode == -9
    assert [shop.run().status for _ in range(2)] == ["nothing_new"] * 2

    killed, published = runs(shop)
    assert (killed.run_id, killed.command, killed.status, killed.error) == (1, "run", "interrupted", KILLED)
    assert (killed.through_load, published.status) == (published.through_load, "published")
    assert shop.versions()["ops/runs"] == 1


def test_an_unforeseen_error_names_its_step_its_feeds_and_a_log_without_secrets(shop, capsys, monkeypatch):
    def bare(merger, table, *rows, match=Merger.match):
        if table.name != "silver/sales":
            return match(merger, table, *rows)
        try:
            raise ValueError("s3cr@t-word was refused, as was https://me:hunter2@example.test/?sig=abc123")
        except ValueError as cause:
            raise AssertionError from cause

    monkeypatch.setenv("SHOP_DATABASE", "postgresql://shop:s3cr%40t-word@localhost/shop")
    monkeypatch.setattr(Merger, "match", bare)
    for day in range(1, 6):
        shop.land(f"web/{day}.csv", SALE)
    shop.land("pos/till.csv", SALE)
    status, printed = shop.command(capsys, "run")

    said = printed.err.splitlines()[-1]
    assert status == 1
    assert said.startswith("AssertionError: raised in bare (test_troubles.py, line ")
    assert "The run failed in the step `silver/sales`." in said
    assert "web (web/5.csv, web/4.csv, web/3.csv and 2 more) and pos (pos/till.csv)" in said
    assert "`retail-lake withdraw FILE`" in said
    assert [(run.status, run.error) for run in runs(shop)] == [("failed", said)]
    trace = log_named_in(said).read_text()
    assert "raise AssertionError from cause" in trace
    assert "*** was refused, as was https://me:***@example.test/?sig=***" in trace


def test_in_python_the_error_itself_passes_through_and_in_intake_it_names_the_file(shop, monkeypatch):
    class PanicException(BaseException):
        """As from a library's Rust. An ordinary error in reading a file only refuses that file."""

    def panic(*_):
        raise PanicException

    monkeypatch.setattr(Load, "land", panic)
    monkeypatch.setattr(unforeseen, "MOST_LOGS", 2)
    shop.land("pos/odd.csv", SALE)
    for _ in range(3):
        with pytest.raises(PanicException) as raised:
            shop.run()
    step, file, log = raised.value.__notes__
    assert step == "The run failed in the step `intake`."
    assert file.startswith("It was reading pos/odd.csv, of the feed pos.")
    assert sorted((shop.lake / "_logs").iterdir())[1:] == [log_named_in(log)]
    assert [run.status for run in runs(shop)] == ["failed"] * 3


def test_an_error_between_steps_or_in_the_log_of_runs_is_explained_too(shop, monkeypatch):
    monkeypatch.setattr(pipeline, "alarms", lambda *_: {}["key"])
    with pytest.raises(KeyError, match="failed after the step `intake`"):
        shop.run()
    next((shop.lake / "ops/runs/_delta_log").glob("*.json")).write_text("{damaged")
    with pytest.raises(Exception, match=r"failed before its first step\.\nThe trace is in"):
        shop.run()


def test_secrets_are_blanked_and_other_words_are_not(monkeypatch):
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "made/up+key")
    monkeypatch.setenv("USE_KEY", "1")
    monkeypatch.setenv("PWD", "/srv/shop")
    written = "made/up+key sc://h/;token=abc;x=1 password=pw Bearer xyz sorted(key=len) in /srv/shop"
    assert without_secrets(written) == "*** sc://h/;token=***;x=1 password=*** Bearer *** sorted(key=len) in /srv/shop"


def test_status_names_the_files_that_are_not_read_until_they_are_gone(shop, capsys):
    shop.land("web/bad.csv", "1,2", header="some,thing")
    shop.land("march.csv", SALE, header=HEADERS["pos"])
    shop.land("old/odd.csv", "1,2", header="some,thing")
    report = shop.run()
    written = (shop.lake / "_standing.json").stat().st_mtime_ns
    assert shop.run().status == "nothing_new"
    assert (shop.lake / "_standing.json").stat().st_mtime_ns == written

    said = shop.command(capsys, "status")[1].out
    assert "Refused web/bad.csv: has no header" in said
    assert "Skipped march.csv: is in no feed's folder, but has the columns of pos; move it to pos/ in landing" in said
    assert "Skipped old/odd.csv: is in no feed's folder; move it to web/ or pos/ or inventory/" in said
    found = json.loads(shop.command(capsys, "status", "--json")[1].out)
    assert found["skipped_files"] == [vars(note) for note in report.skipped_files]

    for name in ("web/bad.csv", "march.csv", "old/odd.csv"):
        (shop.landing / name).unlink()
    shop.run()
    found = retail_lake.status(shop.settings)
    assert found.refused_files == found.skipped_files == []
