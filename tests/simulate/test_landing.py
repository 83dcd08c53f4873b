import shutil
from itertools import count

import pytest
from filelock import FileLock

from retail_lake import LakeError, SettingsError, load_settings
from retail_lake.config.kinds import KINDS
from retail_lake.lakehouse.storage import Folder
from retail_lake.simulate import recorded_truth, simulate
from retail_lake.simulate.landing import Exports
from tests.simulate.exports import contents, read


class Killed(BaseException):
    """Nothing catches this, so nothing tidies up."""


def stop_at(patch, step, error):
    """Raises `error` at the nth write, move or append. An append gets half way first."""
    steps = count()

    def stopping(original):
        def call(*arguments):
            if next(steps) == step:
                if original.__name__ == "copyfileobj":
                    rows = arguments[0].read()
                    arguments[1].write(rows[: len(rows) // 2])
                raise error
            return original(*arguments)

        return call

    for owner, name in ((Folder, "write"), (Exports, "_move"), (shutil, "copyfileobj")):
        patch.setattr(owner, name, stopping(getattr(owner, name)))


@pytest.mark.parametrize("new_files", [False, True])
@pytest.mark.parametrize("error", [Killed, KeyboardInterrupt])
def test_wherever_a_call_stops_its_batch_is_whole_or_absent(tmp_path, monkeypatch, error, new_files):
    before, after = tmp_path / "before", tmp_path / "after"
    simulate(before, rows=600, days=20, new_files=new_files)
    shutil.copytree(before, after)
    simulate(after, days=20)
    outcomes = [(contents(landing), recorded_truth(landing)) for landing in (before, after)]

    seen = set()
    for step in count():
        landing = shutil.copytree(before, tmp_path / str(step))
        with monkeypatch.context() as patch:
            stop_at(patch, step, error)
            try:
                simulate(landing, days=20)
                break
            except error:
                left = contents(landing)
        truth = recorded_truth(landing)
        # What a killed call leaves is finished by the next to open the folder. Ctrl-C leaves nothing to finish.
        outcome = outcomes.index((contents(landing) if error is Killed else left, truth))
        seen.add(outcome)
        if outcome == 0:
            simulate(landing, days=20)
            assert contents(landing) == outcomes[1][0]
    assert seen == {0, 1}


def test_new_files_hold_the_same_rows_and_never_change(tmp_path):
    for name in ("growing", "new"):
        simulate(tmp_path / name, rows=1000, days=10, new_files=name == "new")
    before = contents(tmp_path / "new")
    for name in ("growing", "new"):
        simulate(tmp_path / name, days=5)
    assert before.items() < contents(tmp_path / "new").items()
    assert len(list(tmp_path.glob("new/web/*.csv"))) == 2
    assert all(read(tmp_path / "new", feed) == read(tmp_path / "growing", feed) for feed in KINDS)


def test_a_uri_gets_new_files(tmp_path):
    simulate(tmp_path.as_uri(), rows=500)
    simulate(tmp_path.as_uri(), rows=500)
    assert len(list(tmp_path.glob("web/*.csv"))) == 2
    with pytest.raises(SettingsError, match="--new-files"):
        simulate(tmp_path.as_uri(), new_files=False)


@pytest.mark.parametrize("name", ["Online_retail_data.csv", "fx_rates.csv", "web/2026/mine.csv"])
@pytest.mark.parametrize("has_begun", [False, True])
def test_a_folder_with_a_users_file_is_left_alone(tmp_path, name, has_begun):
    if has_begun:
        simulate(tmp_path, rows=500)
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_text("mine\n")
    before = contents(tmp_path)
    with pytest.raises(SettingsError, match=name):
        simulate(tmp_path, rows=500)
    assert contents(tmp_path) == before
    assert (tmp_path / ".simulator").exists() == has_begun


def test_empty_folders_settings_and_the_lake_are_not_a_users_rows(tmp_path):
    for folder in ("web", "lake"):
        (tmp_path / folder).mkdir()
    for name in ("retail-lake.yml", ".DS_Store", "lake/_format.json"):
        (tmp_path / name).touch()
    assert simulate(load_settings(landing=tmp_path, lake=tmp_path / "lake"), rows=500).rows["web"]


def test_a_growing_file_that_has_gone_is_not_begun_again_without_its_header(tmp_path):
    simulate(tmp_path, rows=500)
    (tmp_path / "pos_billing_data.csv").unlink()
    with pytest.raises(SettingsError, match=r"pos_billing_data\.csv has changed"):
        simulate(tmp_path)


def test_damaged_state_is_reported(tmp_path):
    simulate(tmp_path, rows=500)
    state = tmp_path / ".simulator/world.npz"
    state.write_bytes(state.read_bytes()[:1000])
    with pytest.raises(LakeError, match="cannot be read"):
        simulate(tmp_path)


def test_one_simulator_writes_at_a_time(tmp_path):
    simulate(tmp_path, rows=500)
    with FileLock(tmp_path / ".simulator/lock"), pytest.raises(LakeError, match="Another simulator"):
        simulate(tmp_path)
