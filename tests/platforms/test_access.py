"""What a user is told when a catalog, a Volume or a permission is missing."""

import errno
import shutil
import sys

import pytest

import retail_lake
from retail_lake.lakehouse.errors import LakeError
from retail_lake.lakehouse.sql import literal
from retail_lake.lakehouse.tables.access import explaining_refusals
from tests.platforms.servers import finished

VOLUME = "/Volumes/shop/no_such_ops/lake"


def test_a_missing_catalog_is_named_with_those_that_there_are(spark, shop):
    shop.options |= {"engine": "spark", "catalog": "wrokspace"}
    for action in (retail_lake.status, retail_lake.run, retail_lake.set_up):
        with pytest.raises(LakeError, match=r"no catalog `wrokspace`; this Spark has spark_catalog\. Set `catalog`"):
            action(shop.settings, spark=spark)


@pytest.mark.parametrize("setting", ["landing", "lake"])
def test_a_run_names_a_missing_volume_and_writes_nothing(tmp_path, setting):
    places = {"landing": tmp_path / "landing", "lake": tmp_path / "lake", setting: f"{VOLUME}/retail"}
    with pytest.raises(LakeError, match=rf"`{setting}` is in .*CREATE VOLUME `shop`\.`no_such_ops`\.`lake`"):
        retail_lake.run(retail_lake.load_settings(catalog="shop", **places))
    assert [*tmp_path.iterdir()] == []


def test_a_lake_on_a_volume_is_not_looked_for_in_a_spark_of_our_own(tmp_path):
    (tmp_path / "retail-lake.yml").write_text(f"catalog: shop\nlake: {VOLUME}")
    said = finished([sys.executable, "-m", "retail_lake", "status"], tmp_path, status=1).stderr
    assert said.startswith("There is no Spark that has the catalog `shop`: set SPARK_REMOTE")


@pytest.mark.parametrize(
    ("said", "told"),
    [
        (
            "PERMISSION_DENIED: User does not have USE CATALOG on Catalog 'shop'.",
            "You lack USE CATALOG on the catalog shop. Ask its owner to run: GRANT USE CATALOG ON CATALOG `shop` TO",
        ),
        (
            "[INSUFFICIENT_PERMISSIONS]\nUser does not have MODIFY and SELECT on Table 'a.b.c'.",
            "GRANT MODIFY, SELECT ON TABLE `a`.`b`.`c` TO",
        ),
        ("PERMISSION_DENIED: User is not an owner of Table 'a.b.c'.", "missing: PERMISSION_DENIED: User is not an"),
    ],
)
def test_unity_catalogs_refusal_becomes_the_grant_that_is_needed(spark, said, told):
    """Open-source Spark has no grants, so it is made to fail in Unity Catalog's words."""
    with pytest.raises(LakeError) as raised, explaining_refusals():
        spark.sql(f"SELECT raise_error({literal(said)})").collect()
    assert told in str(raised.value)


def test_a_file_systems_refusal_names_the_file_and_other_errors_pass():
    with pytest.raises(LakeError, match=r"A permission is missing: .*/srv/lake/_lock"), explaining_refusals():
        raise PermissionError(errno.EACCES, "Permission denied", "/srv/lake/_lock")
    with pytest.raises(OSError, match="No space"), explaining_refusals():
        raise OSError(errno.ENOSPC, "No space left on device")


def test_tables_are_not_fed_from_an_inbox_other_than_their_own(shop):
    shop.land("web/orders.csv", "1,A,1,2026-01-05,2,7,UK,York")
    shop.run()
    shutil.rmtree(shop.lake / "_inbox")
    with pytest.raises(LakeError, match=r"built from loads that .* lacks\. Set `lake`"):
        shop.run()
    assert not (shop.lake / "_inbox").exists()

    # Reading needs only the tables.
    shop.configure("pos", expect_every="0.001s")
    (shop.lake / "_format.json").unlink()
    status = retail_lake.status(shop.settings)
    assert (status.waiting, [*status.last_landed_at], len(status.alarms)) == ({}, ["web"], 1)
    assert status.recent_runs[0].started_at <= status.last_landed_at["web"] <= status.published_at
