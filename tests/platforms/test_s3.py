"""Landing and the lake on an S3 server."""

import json
import sys

import pytest

from tests.platforms.servers import finished, s3_server
from tests.scenarios import history

BUCKET = "shop"
CLI = (sys.executable, "-m", "retail_lake")


@pytest.fixture(scope="module")
def s3(tmp_path_factory):
    with s3_server(tmp_path_factory.mktemp("s3"), BUCKET) as client_and_variables:
        yield client_and_variables


@pytest.mark.deploy
@pytest.mark.parametrize("name", ["sail", "spark"])
def test_a_lake_on_s3_has_the_same_gold_as_one_on_a_disk(s3, tmp_path, name):
    client, variables = s3
    shop, sent = history.new_shop(tmp_path / "on_disk"), {}
    places = [f"--{place}=s3://{BUCKET}/{name}/{place}" for place in ("landing", "lake")]

    def command(*arguments, status=0):
        options = ["--config", shop.config, "--engine", name, *places]
        return finished([*CLI, *arguments, *options], tmp_path, status, **variables)

    shop.options["max_reject_share"] = 1
    for days in ([history.monday], [history.tuesday, history.wednesday]):
        for day in days:
            day(shop)
        for file in sorted(shop.landing.rglob("*.csv"), key=lambda file: file.stat().st_mtime_ns):
            if sent.get(file) != (content := file.read_bytes()):
                client.put_object(Bucket=BUCKET, Key=f"{name}/{file.relative_to(shop.root)}", Body=content)
                sent[file] = content
        alarms = shop.run().alarms  # Tuesday moves a stock movement to another day.
        said = command("run", "--json", status=3 if alarms else 0)
        assert json.loads(said.stdout)["alarms"] == alarms
        assert json.loads(said.stdout)["status"] == "published"
        assert variables["AWS_SECRET_ACCESS_KEY"] not in said.stdout + said.stderr
    assert json.loads(command("maintain", "--json").stdout)["tables"]["bronze/web"]["files_after"] == 1
    assert json.loads(command("status", "--json").stdout)["feeds"]["web"]["landed"] == shop.counts("web")[0]

    copy = history.new_shop(tmp_path / "copy")
    for page in client.get_paginator("list_objects_v2").paginate(Bucket=BUCKET, Prefix=f"{name}/lake/"):
        for key in (found["Key"] for found in page["Contents"] if not found["Key"].endswith("/")):
            file = copy.root / key.removeprefix(f"{name}/")
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(client.get_object(Bucket=BUCKET, Key=key)["Body"].read())
    assert copy.tables() == shop.tables()


# Each run compacts, and so writes checkpoints that are newer than the published versions.
COMPACTING = """
from retail_lake.cli import main
from retail_lake.lakehouse.tables import upkeep
upkeep.MOST_SMALL_FILES = 0
main()
"""


@pytest.mark.slow
def test_sail_carries_on_a_lake_on_s3_that_has_been_compacted(s3, shop):
    (config := shop.root / "retail-lake.yml").write_text(
        f"landing: landing\nlake: s3://{BUCKET}/shop(2)\nengine: sail\npartition_by: month\nmax_reject_share: 1\n"
    )

    def command(*arguments, status=0, program=CLI):
        return finished([*program, *arguments, "--config", config], shop.root, status, **s3[1]).stdout

    for day in (1, 2, 3):
        shop.land(f"web/{day}.csv", f"{day},A,1,2026-01-0{day},{day},7,UK,York", f"{day},B,x,2026-01-01,1,7,UK,York")
        command("run")
    command("close", "2026-01")
    shop.land("web/late.csv", "4,A,1,2026-01-04,4,7,UK,York", "4,B,x,2026-01-01,1,7,UK,York")
    report = json.loads(command("run", "--json", status=3, program=(sys.executable, "-c", COMPACTING)))
    assert ["moved its net revenue by +4.00" in alarm for alarm in report["alarms"]] == [True]
    assert "10.0000" in command("sql", "SELECT sum(amount) FROM fact_sales")


@pytest.mark.slow
def test_a_path_that_sail_would_write_under_another_name_is_refused(s3, shop):
    shop.land("web/a.csv", "1,A,1,2026-01-01,1,7,UK,York")
    options = ["--engine=sail", "--landing=landing", f"--lake=s3://{BUCKET}/my lake"]
    assert "its ' ' cannot be used in a URI on Sail" in finished([*CLI, "run", *options], shop.root, 2, **s3[1]).stderr
    assert not s3[0].list_objects_v2(Bucket=BUCKET, Prefix="my%20lake")["KeyCount"]


@pytest.mark.slow
def test_a_missing_bucket_is_named(s3, tmp_path):
    said = finished([*CLI, "run", "--lake=s3://no-such-shop/lake"], tmp_path, 1, **s3[1]).stderr
    assert said.startswith("Cannot make a lake at s3://no-such-shop/lake. Check that its bucket")
