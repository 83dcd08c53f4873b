import subprocess
import sys

import retail_lake
from retail_lake.graph.declared import tables_of_a_lake
from retail_lake.state.lake import open_lake
from retail_lake.state.runs import RUNS

THE_USERS = ("Gift_note", "VARCHAR")
WITHOUT_PYSPARK = """
import sys
sys.modules["pyspark"] = None
import retail_lake
settings = retail_lake.load_settings(sys.argv[1])
assert retail_lake.run(settings).status == "nothing_new"
retail_lake.maintain(settings)
print(retail_lake.status(settings).feeds["pos"].landed, retail_lake.sql(settings, "FROM tills").num_rows)
"""


def test_each_table_has_just_the_columns_and_types_that_are_declared(lived):
    declared = [*tables_of_a_lake(lived.settings, open_lake(lived.settings).inbox.ledger()).values(), RUNS]
    assert {table.name for table in declared} == lived.delta_tables().keys()
    for table in declared:
        found = retail_lake.sql(lived.settings, f"DESCRIBE {table.bare_name}").to_pylist()
        stored = [(row["column_name"], row["column_type"]) for row in found]
        said = [(name, column.type) for name, column in table.columns.items()]
        assert [one for one in stored if one != THE_USERS] == [one for one in said if one != THE_USERS], table.name
        assert table.grain


def test_the_declarations_are_read_without_pyspark(on_sail, tmp_path):
    shop = on_sail.copy(tmp_path / "shop")
    (shop.root / "views").mkdir()
    (shop.root / "views/tills.sql").write_text("SELECT DISTINCT store FROM fact_sales WHERE channel = 'pos'")
    shop.options["views"] = "views"
    done = subprocess.run([sys.executable, "-c", WITHOUT_PYSPARK, shop.config], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("4 2\n", "")
