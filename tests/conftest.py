import os
import tarfile
from pathlib import Path

import pytest

from retail_lake import load_settings, run
from retail_lake.intake import limits
from retail_lake.lakehouse.engines.sizing import sized
from retail_lake.lakehouse.session import columns_for, get_session
from tests.shop import Shop

# As starting Sail does, for the tests that reach another Spark Connect server first.
os.environ["GRPC_ENABLE_FORK_SUPPORT"] = "0"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """With two workers, one has the shared Spark and its lakes, and a file's other tests stay together."""
    for item in items:
        parameters = item.callspec.params.values() if hasattr(item, "callspec") else ()
        is_on_spark = "spark" in item.fixturenames or any(isinstance(p, str) and p == "spark" for p in parameters)
        item.add_marker(
            pytest.mark.xdist_group("spark" if is_on_spark else f"{item.path.parent.name}.{item.path.stem}")
        )


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    folder = tmp_path_factory.mktemp("spark")
    session = get_session(is_small=True, log_file=folder / "spark.log")
    with sized(session, is_small=True):
        yield session
    session.stop()


@pytest.fixture(params=["spark", "sail"])
def engine(request):
    """A session of each engine in turn."""
    session = request.getfixturevalue("spark") if request.param == "spark" else get_session("sail")
    with columns_for(session):
        yield session


@pytest.fixture
def shop(tmp_path):
    """A landing folder and its lake, on Sail."""
    return Shop(tmp_path)


@pytest.fixture
def no_wait(monkeypatch):
    """Intake takes a last line with no line end at once."""
    monkeypatch.setattr(limits, "STILL_SECONDS", 0)


@pytest.fixture(scope="session")
def real_data():
    if not (folder := os.environ.get("RETAIL_LAKE_TEST_DATA")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("RETAIL_LAKE_TEST_DATA does not name the real files")
    return Path(folder)


@pytest.fixture(scope="session")
def real_landing(real_data, tmp_path_factory):
    landing = tmp_path_factory.mktemp("real")
    with tarfile.open(real_data / "online_retail_by_day.tar.xz") as archive:
        archive.extractall(landing, filter="data")
    (landing / "by-day").rename(landing / "web")
    return landing


@pytest.fixture(scope="session")
def real_year(real_landing, tmp_path_factory):
    """The settings of a lake that holds the real year."""
    settings = load_settings(landing=real_landing, lake=tmp_path_factory.mktemp("real_lake"), engine="sail")
    run(settings)
    return settings


@pytest.fixture(scope="session")
def new_postgres():
    """Makes an empty database, and returns its URL."""
    from tests.postgres import server

    with server() as new_database:
        yield new_database
