"""Lakes and landing folders under names that some library takes for a pattern or a URL."""

import pytest

import retail_lake
from retail_lake import SettingsError, load_settings
from tests.shop import Shop

EVERY_ODDITY = "p%20x/a b#c?*[1]{x,y}'é店`${z}^|"
# What it would be decoded to, and would match as a pattern.
NEIGHBOURS = ("p x", "p%20x/a b#cde1x'é店`$z^|")


def lives(root, name, **options):
    shop = Shop(root / name, **options)
    for neighbour in NEIGHBOURS:
        (root / neighbour).mkdir(parents=True, exist_ok=True)
    outside = {path for path in root.rglob("*") if not path.is_relative_to(shop.root)}
    shop.land("web/1.csv", "1,A,2,2024-03-01 10:00,10,1,UK,Leeds", "2,A,1,2024-03-01 10:00,5,1,UK,Leeds")
    shop.run()
    shop.land("web/2.csv", "1,A,3,2024-03-01 10:00,10,1,UK,Leeds")
    shop.run()
    assert shop.rows("SELECT sum(amount) FROM fact_sales") == [35]

    def deleted(**keep):
        return sum(table.files_deleted for table in retail_lake.maintain(shop.settings, **keep).tables.values())

    assert (deleted(), deleted(keep_hours=0) > 0) == (0, True)
    assert retail_lake.check(shop.settings).problems == []
    assert shop.counts("web") == (3, 2, 1, 0)
    assert {path for path in root.rglob("*") if not path.is_relative_to(shop.root)} == outside


def test_a_lake_under_every_oddity_works_on_sail(tmp_path):
    lives(tmp_path, EVERY_ODDITY)


@pytest.mark.slow
def test_so_does_a_partitioned_one_under_a_name_that_only_sail_misreads(tmp_path):
    lives(tmp_path, "José's shop #1 (50%)", partition_by="month")


@pytest.mark.deploy
def test_a_lake_under_every_oddity_works_on_spark(tmp_path, spark):
    lives(tmp_path, EVERY_ODDITY, engine="spark")


@pytest.mark.parametrize(
    ("name", "options", "said"),
    [
        ("a\\b", {}, r"its '\\\\' cannot be used\."),
        ("a\nb", {}, r"its '\\n' cannot be used\."),
        ("a[1]", {"catalog": "spark_catalog"}, r"its '\[' cannot be used with a catalog"),
    ],
)
def test_a_path_that_cannot_work_is_refused_before_anything_is_written(tmp_path, name, options, said):
    with pytest.raises(SettingsError, match=said):
        retail_lake.run(load_settings(landing=tmp_path, lake=tmp_path / name, **options))
    assert not any(tmp_path.iterdir())


def test_so_is_a_uri_that_the_libraries_would_read_differently(tmp_path):
    with pytest.raises(SettingsError, match="its '%20' cannot be used in a URI"):
        retail_lake.run(load_settings(landing=tmp_path, lake=(tmp_path / "a b").as_uri()))
    assert not any(tmp_path.iterdir())
