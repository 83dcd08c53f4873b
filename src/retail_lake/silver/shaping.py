"""A feed's `order_columns`, `derive`, `exclude` and `prices_include_tax`, applied to its rows as text."""

from collections.abc import Collection, Iterable

from retail_lake.config import Feed
from retail_lake.config.kinds import ORDER_AMOUNTS, RARE
from retail_lake.config.shaping import kept_name
from retail_lake.expressions import Expression, input_name
from retail_lake.expressions.terms import any_of
from retail_lake.intake.formats.headers import match_key
from retail_lake.lakehouse.spark import DataFrame
from retail_lake.lakehouse.sql import quoted
from retail_lake.silver.invoices import INVOICE, invoice_of, roles_of_the_scope, scope_of, store_of
from retail_lake.silver.values.layers import read_all, with_sql
from retail_lake.silver.values.numbers import as_fraction, numbers
from retail_lake.silver.values.places import cities
from retail_lake.silver.values.text import NO_TEXT, identifier, optional_ids, trimmed
from retail_lake.silver.values.times import times

EXCLUDED = "excluded"
AMOUNTS = ("unit_price", "amount", "discount", *RARE)


def inputs(feed: Feed, present: Collection[str]) -> dict[str, str]:
    """SQL over bronze for each of the file's columns that an expression names. Null where bronze lacks it.

    Rows that landed before the expression was written may have the column as one of ours, or as an extra.
    """
    found = {}
    for key in feed.inputs:
        extras = [name for name in present if match_key(name) == key and name not in feed.spellings]
        held = [name for name in (kept_name(key), *feed.ours_spelt(key), *extras) if name in present]
        found[input_name(key)] = trimmed(f"coalesce({', '.join(map(quoted, held))}, {NO_TEXT})") if held else NO_TEXT
    return found


def with_steps(rows: DataFrame, feed: Feed, expressions: Iterable[Expression]) -> DataFrame:
    steps = {name: step for expression in expressions for name, step in expression.steps.items()}
    for depth in sorted({step.depth for step in steps.values()}):
        now = {name: step for name, step in steps.items() if step.depth == depth}
        to_read = [name for name, step in now.items() if step.kind == "number"]
        sql = {
            name: as_fraction(trimmed(s.sql)) if name in to_read else f"{s.sql} OVER ({INVOICE})"
            for name, s in now.items()
        }
        rows = with_sql(rows, **sql)
        rows = read_all(rows, numbers(feed, *to_read)) if to_read else rows
    return rows


def _blank_for_null(rows: DataFrame, feed: Feed) -> DataFrame:
    return with_sql(rows, **{name: f"coalesce({name}, '')" for name in map(input_name, feed.inputs)})


def value_of(expression: Expression) -> str:
    return trimmed(f"IF({expression.fails}, '', {expression.sql})" if expression.fails else expression.sql)


def _derived(feed: Feed, *, ids: bool) -> dict[str, Expression]:
    """By role: those that name a row's group, or the others."""
    kind, derived = feed.shape, feed.derived
    return {
        role: derived[ours] for role, ours in kind.columns.items() if ours in derived and (role in kind.group_by) == ids
    }


def with_ids(rows: DataFrame, feed: Feed) -> DataFrame:
    """Derive only what names a row's group."""
    if not (ids := _derived(feed, ids=True)):
        return rows
    rows = with_steps(_blank_for_null(rows, feed), feed, ids.values())
    return with_sql(rows, **{role: value_of(expression) for role, expression in ids.items()})


def _filled(rows: DataFrame, columns: Iterable[str], *, from_above: bool = False) -> DataFrame:
    """Blanks take the value of the invoice's first line that has one, or if asked of the nearest such line above."""

    def value(name: str) -> str:
        written = f"(IF(_fault IS NULL AND {name} != '', {name}, NULL)) IGNORE NULLS"
        lines = f"{INVOICE} ORDER BY _row ROWS BETWEEN UNBOUNDED PRECEDING AND"
        above = f"last_value{written} OVER ({lines} CURRENT ROW), " if from_above else ""
        return f"IF({name} = '', coalesce({above}first_value{written} OVER ({lines} UNBOUNDED FOLLOWING), ''), {name})"

    return with_sql(rows, **{name: value(name) for name in columns})


def _with_invoices(rows: DataFrame, feed: Feed, given: Collection[str], of_the_order: Collection[str]) -> DataFrame:
    """Add `_invoice`. Where only an invoice's first line names its store or day, the lines below it share them."""
    rows = with_sql(rows, _invoice=invoice_of(identifier("invoice_id"), "''"))
    if not (roles := roles_of_the_scope(feed)):
        return rows
    derived = {role: expression for role, expression in _derived(feed, ids=False).items() if role in roles}
    listed = set(map(match_key, feed.order_columns))
    keys = sorted({key for expression in derived.values() for key in expression.inputs if key in listed})
    rows = with_steps(_filled(rows, map(input_name, keys), from_above=True), feed, derived.values())
    rows = with_sql(rows, **{role: value_of(expression) for role, expression in derived.items()})
    rows = _filled(rows, [role for role in roles if role in of_the_order], from_above=True)
    copies = {"_store": "store", "_city": "city", "_at": "sold_at"}
    rows = with_sql(rows, **copies)
    needed = [name for name, role in copies.items() if role in roles and role in given]
    rows = read_all(rows, optional_ids("_store"), cities("_city"), times(feed, "_at"), given=needed)
    scope = scope_of(feed, store_of(feed, "_store", "_city"), "_at")
    return with_sql(rows, _invoice=invoice_of(identifier("invoice_id"), f"coalesce({scope}, '')"))


def amounts_read(feed: Feed) -> list[str]:
    """SQL for each text that the amounts in `derive` are worked out from, and that may have a currency's sign."""
    expressions = [expression for role, expression in _derived(feed, ids=False).items() if role in AMOUNTS]
    return [*{step.sql: None for found in expressions for step in found.steps.values() if step.kind == "number"}]


def _why_not(feed: Feed) -> str:
    """SQL for a reason to reject the row, or null."""
    fails = any_of(*(expression.fails for expression in feed.expressions)) or "false"
    read = {name for expression in feed.expressions for name, step in expression.steps.items() if step.kind == "number"}
    is_ambiguous = any_of(*(f"{name}_fault <=> 'ambiguous'" for name in sorted(read))) or "false"

    def is_excluded(tests: Iterable[Expression]) -> str:
        return any_of(*(f"NOT coalesce({test.fails or 'false'}, false) AND {test.sql}" for test in tests)) or "false"

    # A row that is left out for its own values needs no partner.
    by_itself = is_excluded(test for test in feed.exclusions if test.inputs.keys() <= feed.inputs.keys())
    unjoined = f"WHEN _unjoined IS NOT NULL THEN IF({by_itself}, '{EXCLUDED}', _unjoined)" if feed.join else ""
    return f"""CASE
        WHEN _lacks_a_column THEN 'column_not_kept'
        {unjoined}
        WHEN {is_excluded(feed.exclusions)} THEN '{EXCLUDED}'
        WHEN {fails} THEN IF({is_ambiguous}, 'ambiguous_number', 'expression_failed')
    END"""


def shaped(rows: DataFrame, feed: Feed, roles: Collection[str]) -> DataFrame:
    """`rows` has the `inputs` and a column for each role, of which the feed has values for `roles`.

    Adds `_why_not` where the feed has expressions or joins, and `prices_include_tax` where that is one.
    """
    names, listed = feed.shape.columns, set(map(match_key, feed.order_columns))
    ours = {name for key in listed for name in feed.ours_spelt(key)} | {*ORDER_AMOUNTS.values()}
    of_the_order = [role for role in roles if names[role] in ours and role != "invoice_id"]
    if not (feed.expressions or feed.join or of_the_order):
        return rows
    needed = [f"{input_name(key)} IS NULL" for key in feed.inputs if not feed.is_optional(key)]
    rows = with_ids(with_sql(rows, _lacks_a_column=any_of(*needed) or "false"), feed)
    rows = _blank_for_null(rows, feed)
    if feed.kind in ("web", "pos"):
        rows = _with_invoices(rows, feed, roles, of_the_order)
    rows = _filled(rows, [input_name(key) for key in feed.inputs if key in listed])
    values = {role: value_of(expression) for role, expression in _derived(feed, ids=False).items()}
    if condition := feed.tax_condition:
        values["prices_include_tax"] = condition.sql
    rows = with_sql(with_steps(rows, feed, feed.expressions), **values, _why_not=_why_not(feed))
    return _filled(rows, of_the_order)
