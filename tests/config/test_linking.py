"""What feeds' settings say of each other."""

import pytest
import yaml

from retail_lake import SettingsError, load_settings
from retail_lake.serve.sync import settings_text

ORDERS = {"kind": "table", "key": "id"}
JOIN = {"join": {"orders": {"using": "order"}}}


@pytest.mark.parametrize(
    ("feeds", "said"),
    [
        ({"web": JOIN, "order": ORDERS}, "web.join: unknown feed `orders`; did you mean `order`?"),
        ({"web": {"join": {"pos": {"using": "a"}}}}, "only a `kind: table` can be joined"),
        ({"web": JOIN, "orders": ORDERS | {"key": ["a", "b"]}}, "`using` needs a column for each"),
        (
            {"web": JOIN | {"exclude": "order.state = 'x'"}, "orders": ORDERS},
            "`order.state` names `order`, which is not",
        ),
        ({"orders": ORDERS | JOIN}, "cycle: orders joins orders"),
        ({"web": {"join": {"a": {"using": "b.x"}, "b": {"using": "y"}}}}, "`b`, which must be joined before it"),
        ({"orders": {"kind": "table"}}, "a table needs a `key`"),
        ({"orders": ORDERS | {"types": {"id": "int"}}}, "types.id: Input should be 'text', 'number'"),
        ({"web": {"key": "id"}}, "`key` is for feeds of the kind table"),
        ({"sales": ORDERS}, "this one is taken"),
        ({"stores": ORDERS, "shops": {"kind": "stores"}}, "this one is taken"),
        ({"customers": {}}, "set `customer_namespace` to that of the sales whose customers these are: pos or web"),
        ({"web": {"database": {"url_env": "A"}, "redelivery": "period"}}, "delivers only what changed"),
        ({"web": {"database": {"url_env": "A", "look_back": "soon"}}}, "not a length of time"),
    ],
)
def test_a_slip_is_named(feeds, said):
    with pytest.raises(SettingsError) as failure:
        load_settings(feeds=feeds)
    assert said in str(failure.value)


def test_a_table_stores_what_its_key_its_types_and_a_join_name_and_writes_dates_as_its_lines_do():
    web = JOIN | {"columns": {"InvoiceDate": "orders.Order Date", "Description": "Item no."}, "date_order": "mdy"}
    orders = load_settings(feeds={"web": web, "orders": ORDERS | {"types": {"Freight": "number"}}}).feeds["orders"]
    assert ([*orders.source.columns], orders.date_order) == (["id", "Freight", "Order_Date"], "mdy")


@pytest.mark.parametrize(("own", "stored_as"), [({}, "text"), ({"date_order": "dmy"}, "timestamp")])
def test_a_table_reads_a_time_itself_only_if_it_writes_them_in_its_own_way_and_sync_agrees(own, stored_as):
    web = JOIN | {"columns": {"InvoiceDate": "orders.at"}, "date_order": "mdy"}
    settings = load_settings(feeds={"web": web, "orders": ORDERS | own})
    for found in (settings, load_settings(**yaml.safe_load(settings_text(settings)))):
        assert found.feeds["orders"].type_of("at") == stored_as
