"""Whatever the release offered is still offered. `surface.yml` lists it; additions need no change there."""

from pathlib import Path

import pytest
import yaml

from tests.release import surface
from tests.release.tour import tour

RELEASED = yaml.safe_load(Path(__file__).with_name("surface.yml").read_text())


def lost(released, today):
    gone = {
        subject: [fact for fact in facts if fact not in today.get(subject, ())] for subject, facts in released.items()
    }
    return {subject: facts for subject, facts in gone.items() if facts}


@pytest.fixture(scope="module")
def today(new_lake, tmp_path_factory):
    return surface.surface(new_lake.settings, tour(tmp_path_factory.mktemp("tour")))


@pytest.mark.parametrize("part", RELEASED)
def test_nothing_that_was_released_has_gone_or_changed(today, part):
    assert lost(RELEASED[part], today[part]) == {}


@pytest.mark.parametrize(
    ("changed", "breaks"),
    [
        (lambda file, latest=False, force=False, *, spark=None, on_step=None: None, False),
        (lambda file, force=False, latest=False, *, spark=None: None, True),
        (lambda file, latest=True, *, spark=None: None, True),
        (lambda path, latest=False, *, spark=None: None, True),
        (lambda file, latest=False, *, spark=None, feed: None, True),
        (lambda file, *, latest=False, spark=None: None, True),
        (lambda file, latest=False: None, True),
    ],
)
def test_only_a_change_that_could_break_a_caller_loses_a_fact(changed, breaks):
    before = surface.signature(lambda file, latest=False, *, spark=None: None)
    assert bool(lost({"withdraw": [*before]}, {"withdraw": [*surface.signature(changed)]})) == breaks
