"""What a lake records of its rules: their version, whose column a name is, and whether landing is simulated."""

from datetime import date, timedelta

import pytest

import retail_lake
from retail_lake.simulate import simulate
from retail_lake.state.lake import open_lake

H = "InvoiceNo,StockCode,Quantity,InvoiceDate,UnitPrice"


def test_a_users_column_that_comes_later_takes_its_name_from_ours(shop):
    shop.configure("web", extra_columns="all")
    shop.land("web/1.csv", "1,A,1,2026-01-05,10", "1,B,1,2026-01-05,5", header=H)
    shop.land("shipments/1.csv", "1,2026-01-06,")
    shop.run()
    [ours] = shop.rows("SELECT DISTINCT order_key FROM fact_sales")

    shop.land("web/2.csv", "2,A,1,2026-01-06,10,theirs", "3,A,1,2026-01-06,10,theirs", header=f"{H},order_key")
    shop.run()
    assert shop.rows("SELECT DISTINCT order_key FROM fact_sales ORDER BY 1") == ["theirs", None]
    assert shop.rows("SELECT DISTINCT _order_key FROM fact_sales WHERE invoice_id = '1'") == [ours]
    assert shop.rows("SELECT order_key FROM fact_shipments") == [ours]
    assert shop.rows("SELECT sum(orders) FROM kpi_revenue_by_day") == [3]

    open_lake(shop.settings).inbox.record(notes={"rules": {"version": "99"}})
    with pytest.raises(retail_lake.LakeError, match="version 99 of the rules"):
        shop.run()


def test_only_the_simulators_files_may_be_dated_ahead(shop):
    next_year = date.today() + timedelta(days=365)
    simulate(shop.settings, rows=2000, days=10, start=next_year)
    shop.land("web/real.csv", f"REAL,A,1,{next_year},10", header=H)
    assert shop.run().alarms == []
    assert shop.rows("SELECT file FROM rejects WHERE list_contains(reasons, 'future_date')") == ["web/real.csv"]
