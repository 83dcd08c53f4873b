from retail_lake.state.lake import comments


def test_every_table_and_column_has_a_comment_for_a_catalog_to_show(on_sail):
    tables = on_sail.delta_tables()
    assert [name for name in tables if not comments().of_table(name)] == []
    lacking = {
        field.name
        for name, table in tables.items()
        for field in table.schema().fields
        if not comments().of_column(name, field.name)
    }
    assert lacking == {"Gift_note"}, "Only a retailer's own column may be missing from comments.yml"
