"""The bronze stream's own cases, on Spark."""

import shutil

import pytest

from retail_lake.lakehouse.readers import reader_for
from retail_lake.state.lake import open_lake


@pytest.mark.usefixtures("spark")
def test_whatever_befalls_the_checkpoint_each_row_is_taken_once(shop, tmp_path):
    shop.options["engine"] = "spark"
    checkpoint = shop.lake / "_checkpoints/bronze/web"
    invoices = []

    def run_with(invoice):
        invoices.append(invoice)
        shop.land(f"web/{invoice}.csv", f"{invoice},A,1,2026-01-05,1,7,UK,York")
        shop.run(only="bronze")
        tables = open_lake(shop.settings).tables
        rows = reader_for(tables, tables.versions(["bronze/web"])).rows(
            "SELECT InvoiceNo FROM bronze_web ORDER BY _row"
        )
        assert [row["InvoiceNo"] for row in rows] == invoices

    def put_back(saved, folder):
        shutil.rmtree(folder)
        shutil.copytree(saved, folder)

    run_with("first")
    older = shutil.copytree(checkpoint, tmp_path / "checkpoint")
    run_with("second")
    put_back(older, checkpoint)
    run_with("after_a_stale_checkpoint")
    shutil.rmtree(checkpoint)
    run_with("after_a_lost_checkpoint")
    max((checkpoint / "commits").glob("[0-9]*")).unlink()
    run_with("after_a_crash_before_the_checkpoint")
    max((checkpoint / "offsets").glob("[0-9]*")).write_text("")
    run_with("after_a_damaged_checkpoint")
