from retail_lake.lakehouse.differences import differences
from retail_lake.lakehouse.tables.declaration import Table
from tests.frames import assert_rows, frame


def test_differences_see_nulls_and_say_where_a_row_is_held(spark):
    columns = "id string, day int, note string"
    held = frame(spark, columns, ("same", 1, None), ("filled", 2, None), ("moved", 3, "x"), ("gone", 4, "x"))
    wanted = frame(spark, columns, ("same", 1, None), ("filled", 2, "x"), ("moved", 9, "x"), ("new", 5, "x"))
    assert_rows(
        differences(wanted, held, Table("gold/t", ("id",), ordered_by="day")),
        "id string, day int, _change string, _position int",
        ("filled", 2, "update", 2),
        ("moved", 9, "update", 3),
        ("gone", None, "delete", 4),
        ("new", 5, "insert", 5),
    )
