"""A chain's five database exports, loaded as a new user would, against answers that were counted separately."""

import csv
import subprocess
import sys
import tarfile

import pyarrow.parquet as pq
import pytest
import yaml

from tests.frames import D
from tests.shop import Shop


@pytest.mark.parametrize("engine_name", ["sail", pytest.param("spark", marks=pytest.mark.deploy)])
def test_the_settings_that_inspect_prints_give_the_chains_totals(real_data, tmp_path, capsys, engine_name):
    with tarfile.open(real_data / "electronics_chain.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    (tmp_path / "electronics_chain").rename(tmp_path / "landing")
    shop = Shop(tmp_path, engine=engine_name)

    printed = shop.command(capsys, "inspect", shop.landing)[1].out
    written = printed[printed.index("landing:") :]
    assert [line.split()[1] for line in written.splitlines() if "#" in line] == [
        "quoted:",
        "encoding:",
        "derive:",
        "Channel:",
    ]
    shop.options |= yaml.safe_load(written.replace("# ", ""))
    del shop.options["landing"]
    # In a process of its own, so that Spark is sized for it. An alarm would give another exit status.
    subprocess.run([sys.executable, "-m", "retail_lake", "run", "--config", shop.config], check=True)

    totals = "SELECT count(*), sum(reporting_amount), sum(reporting_cost) FROM fact_sales"
    assert shop.rows(totals) == [(62_884, D("55755479.59"), D("23092791.21"))]
    assert shop.rows(f"{totals} WHERE year(sold_at) = 2016") == [(6_905, D("6946793.56"), D("2839793.09"))]
    assert shop.rows(f"{totals} WHERE year(sold_at) = 2019") == [(21_611, D("18264382.48"), D("7566643.58"))]
    assert shop.rows("SELECT total_orders, total_customers, currency FROM kpi_summary") == [(26_326, 11_887, "USD")]
    for dimension, condition, revenue in [
        ("store", "country = 'United Kingdom'", "5749769.78"),
        ("customer", "country = 'United Kingdom'", "7084088.12"),
        ("product", "brand = 'Contoso'", "10792325.32"),
    ]:
        joined = f"fact_sales JOIN dim_{dimension} AS d USING ({dimension}_key) WHERE d.{condition}"
        assert shop.rows(f"SELECT sum(reporting_amount) FROM {joined}") == [D(revenue)]
    assert shop.rows("SELECT DISTINCT store FROM fact_sales WHERE channel = 'web'") == ["0"]
    opened = shop.rows("SELECT store_id FROM dim_store WHERE opened_on >= '2018-06-03' ORDER BY opened_on, 1")
    assert opened == ["21", "49", "62", "26"]

    with (shop.landing / "Customers.csv").open(encoding="cp1252") as file:
        people = [*csv.DictReader(file)]
    private = {value.lower() for person in people for value in (person["Name"], person["Birthday"])}
    private -= {person["City"].lower() for person in people}
    files = [file for file in shop.lake.rglob("*.parquet") if "_delta_log" not in file.parts]
    columns = [
        column for file in files for column in pq.ParquetFile(file).read().columns if "string" in str(column.type)[:12]
    ]
    assert private.isdisjoint(str(value).lower() for column in columns for value in column.unique().to_pylist())
