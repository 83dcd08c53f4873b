import json
import shutil

import pytest
import yaml

import retail_lake
from retail_lake.serve.guard import TOKEN_VARIABLE
from tests.release import archive, story
from tests.shop import Shop


def _shop(root, **options):
    return Shop(root, feeds=yaml.safe_load((root / "retail-lake.yml").read_text())["feeds"], **options)


@pytest.fixture(autouse=True)
def _no_token(monkeypatch):
    monkeypatch.delenv(TOKEN_VARIABLE, raising=False)


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    """Unpacks the release's lake in a new folder."""

    def unpacked(**options):
        root = tmp_path_factory.mktemp("released")
        archive.unpack(root)
        return _shop(root, **options)

    return unpacked


@pytest.fixture(scope="session")
def untouched(released):
    return released()


@pytest.fixture(scope="session")
def released_figures(untouched):
    return json.loads((untouched.root / archive.FIGURES).read_text())


@pytest.fixture(scope="session")
def new_lake(released):
    """Today's code, given all four weeks' files and no lake."""
    shop = released()
    shutil.rmtree(shop.lake)
    story.fourth_week(shop.landing)
    story.date_the_growing_file_by_its_start(shop.landing)
    retail_lake.withdraw(shop.settings, story.WITHDRAWN)
    return shop
