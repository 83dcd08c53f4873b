import pytest

from tests.scenarios import history


def _lived(root, engines):
    shop = history.new_shop(root)
    shop.reports = []
    for day, engine in zip(history.DAYS, engines, strict=True):
        shop.options["engine"] = engine
        day(shop)
        shop.reports.append(shop.run())
    return shop


@pytest.fixture(scope="session")
def on_sail(tmp_path_factory):
    return _lived(tmp_path_factory.mktemp("sail"), ["sail"] * 3)


@pytest.fixture(scope="session")
def on_spark(spark, tmp_path_factory):
    return _lived(tmp_path_factory.mktemp("spark"), ["spark"] * 3)


@pytest.fixture(scope="session")
def on_both(spark, tmp_path_factory):
    return _lived(tmp_path_factory.mktemp("both"), ["sail", "spark", "sail"])


@pytest.fixture(params=["sail", "spark"])
def lived(request):
    """The history's lake. Tests that change it take a copy."""
    return request.getfixturevalue(f"on_{request.param}")


@pytest.fixture
def copy(on_sail, tmp_path):
    return on_sail.copy(tmp_path / "copy")
