import pytest

from retail_lake.config.kinds import KINDS
from retail_lake.simulate import simulate
from tests.simulate.exports import read


@pytest.fixture(scope="session")
def demo_landing(tmp_path_factory):
    landing = tmp_path_factory.mktemp("simulated")
    simulate(landing)
    return landing


@pytest.fixture(scope="session")
def exports(demo_landing):
    """The rows of a call with no options, by feed."""
    return {feed: read(demo_landing, feed) for feed in KINDS}
