"""The job with which a user proves their workspace."""

import sys
from decimal import Decimal

import pytest

import retail_lake
from retail_lake.cli import task
from retail_lake.simulate import Truth
from tests.platforms import bundle, serverless
from tests.platforms.servers import connect_server, finished


def test_it_fails_on_a_penny_and_still_removes_only_its_own(shop, monkeypatch):
    true = Truth.net_revenue.fget
    monkeypatch.setattr(Truth, "net_revenue", property(lambda truth: true(truth) + Decimal("0.01")))
    shop.lake.mkdir()
    (shop.lake / "theirs").touch()
    with pytest.raises(retail_lake.LakeError, match="The smoke test failed on net revenue: it found"):
        task.main(["smoke", "--config", shop.config])
    assert [path.name for path in (*shop.lake.iterdir(), *shop.landing.iterdir())] == ["theirs"]


@pytest.mark.deploy
def test_it_passes_on_a_folder(shop, capsys):
    task.main(["smoke", "--config", shop.config])
    assert "The smoke test passed" in capsys.readouterr().out


@pytest.mark.deploy
def test_the_bundles_job_passes_within_the_limits_of_serverless_and_leaves_nothing(tmp_path):
    resources = bundle.resolved("dev", catalog="spark_catalog", retail_lake=tmp_path / "volume")
    [(_, function, arguments)] = bundle.commands(resources, "retail_smoke")
    with connect_server(tmp_path) as url:
        said = finished([sys.executable, serverless.__file__, "call", function, *arguments], tmp_path, SPARK_REMOTE=url)
    assert "the schemas spark_catalog.dev_pat_retail_smoke_" in said.stdout
    assert "The smoke test passed" in said.stdout
    assert [*(tmp_path / "volume").iterdir(), *(tmp_path / "warehouse").iterdir()] == []
