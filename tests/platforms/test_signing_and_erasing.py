"""Closing and erasing where only Spark can reach the tables."""

import json
import sys

import pytest

from tests.platforms.servers import finished
from tests.scenarios.test_closing import HEADER, MOVED, WHY, open_shop
from tests.scenarios.test_erasing import ID, NAME

STORY = """
import json, sys
import retail_lake
from tests.scenarios.test_closing import ADJUSTMENTS, MONTHS, move_february
from tests.shop import Shop

shop = Shop(sys.argv[1], **json.loads(sys.argv[2]))
shop.run()
retail_lake.close(shop.settings, "2026-02")
alarms = move_february(shop).alarms
retail_lake.close(shop.settings, "2026-03")
receipt = retail_lake.erase(shop.settings, sys.argv[3])
rows = [sorted(shop.rows(query)) for query in (MONTHS, ADJUSTMENTS, "SELECT * FROM bronze_web WHERE _row > 4")]
print(json.dumps([alarms, receipt.remaining, receipt.rows, *rows], default=str))
"""


@pytest.mark.deploy
def test_in_a_catalog_the_figures_are_the_same_and_the_receipt_says_what_remains(tmp_path, request):
    shop = open_shop(tmp_path, engine="spark", catalog="spark_catalog", feeds={"web": {"extra_columns": ["Note"]}})
    shop.land("web/theirs.csv", f"9,A,0,2026-03-01,1,GBP,{ID},{NAME}", header=f"{HEADER},CustomerID,Note")
    command = [sys.executable, "-c", STORY, str(tmp_path), json.dumps(shop.options), ID]
    said = finished(command, request.config.rootpath, 0).stdout.splitlines()[-1]
    alarms, [remaining], rows, months, adjustments, _ = json.loads(said)
    assert len(alarms) == 3
    assert [(*row[:2], *map(float, row[2:])) for row in months] == MOVED
    assert [(*row[:2], *map(float, row[2:4]), *row[4:]) for row in adjustments] == WHY
    assert rows == {"bronze/web": 1, "silver/rejects": 1}
    assert "until `retail-lake maintain` runs after" in remaining
    assert [text for text in (ID, NAME, "~ERASED~") if text in said] == ["~ERASED~"]
