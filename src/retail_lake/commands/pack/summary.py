"""The pack's first sheet, which prints on one page."""

from xlsxwriter import Workbook

from retail_lake.commands.pack.cells import CHANGE, COUNT, DAY, GROWTH, HEADING, INK, MONEY, MUTED, SHARE, Column, Sheet
from retail_lake.commands.pack.figures import Pack
from retail_lake.kpis.trading import SPANS, Row

FIGURES = (
    Column("From", "first_day", DAY),
    Column("Net revenue", "net_revenue", MONEY),
    Column("Last year", "last_year", MONEY),
    Column("On last year", "growth_rate", GROWTH),
    Column("Like for like", "like_for_like_rate", GROWTH),
    Column("Budget", "budget", MONEY),
    Column("On budget", "budget_rate", GROWTH),
    Column("Margin", "margin", MONEY),
    Column("Margin %", "gross_margin", SHARE),
    Column("Orders", "orders", COUNT),
    Column("Units", "units", COUNT),
)
MOVES = (
    Column("New stores", "new_stores", CHANGE),
    Column("Closed stores", "closed_stores", CHANGE),
    Column("Price", "price", CHANGE),
    Column("Volume", "volume", CHANGE),
    Column("Mix", "mix", CHANGE),
    Column("Change on last year", "change", CHANGE),
)
WEEKS = (
    Column("Fiscal week", "label"),
    Column("Net revenue", "net_revenue", MONEY),
    Column("Last year", "last_year", MONEY),
    Column("Budget", "budget", MONEY),
)
_CHART_ROWS = 14


def _by_span(sheet: Sheet, top: int, title: str, figures: tuple[Column, ...], spans: list[Row]) -> int:
    """Returns the first free row."""
    for place, heading in enumerate((title, *SPANS.values())):
        sheet.put(top, place, heading, **HEADING, align="right" if place else "left")
    for row, figure in enumerate(figures, top + 1):
        is_bold = figure.field in ("net_revenue", "change")
        sheet.put(row, 0, figure.title, bold=is_bold)
        for place, values in enumerate(spans, 1):
            sheet.put(row, place, values.get(figure.field), figure.shown_as, bold=is_bold)
    return top + len(figures) + 2


def _chart(book: Workbook, sheet: Sheet, at: int, top: int, weeks: list[Row]) -> None:
    name, first, last = sheet.cells.name, top + 1, top + len(weeks)
    bars, lines = book.add_chart({"type": "column"}), book.add_chart({"type": "line"})
    looks: dict[int, Row] = {
        1: {"fill": {"color": INK}, "gap": 60},
        2: {"line": {"color": "#E08A1E", "width": 2}},
        3: {"line": {"color": "#2E9E6B", "width": 2, "dash_type": "dash"}},
    }
    drawn = [place for place in looks if any(week[WEEKS[place].field] is not None for week in weeks)]
    for place in drawn:
        cells = {"categories": [name, first, 0, last, 0], "values": [name, first, place, last, place]}
        (bars if place == 1 else lines).add_series({"name": [name, top, place], **cells, **looks[place]})
    if len(drawn) > 1:
        bars.combine(lines)
    bars.set_title({"none": True})
    bars.set_legend({"position": "bottom"})
    bars.set_x_axis({"num_font": {"size": 8}})
    bars.set_y_axis({"num_format": COUNT, "major_gridlines": {"visible": True, "line": {"color": "#E3E3E3"}}})
    bars.set_size({"width": 655, "height": 20 * _CHART_ROWS - 10})
    sheet.cells.insert_chart(at, 0, bars, {"description": "Net revenue by week, against last year and budget"})


def summary(book: Workbook, pack: Pack, note: str) -> None:
    sheet, week = Sheet(book, "Summary"), pack.week
    sheet.title(f"Trading, {week.label}{'' if week.is_whole else ' so far'}", note)
    totals = [pack.totals[span] | {"first_day": week.start_of(span)} for span in SPANS]
    # A bridge over only some of the weeks would not lead to the figures above it.
    moves = [
        (pack.moves[span] or {}) | {"change": total["change"]} if total.get("last_year") is not None else {}
        for span, total in pack.totals.items()
    ]
    row = _by_span(sheet, 3, "", FIGURES, totals)
    row = _by_span(sheet, row, "Why it moved", MOVES, moves)
    _chart(book, sheet, row, row + _CHART_ROWS, pack.recent_weeks)
    sheet.table(row + _CHART_ROWS, WEEKS, pack.recent_weeks)
    row += _CHART_ROWS + len(pack.recent_weeks) + 2
    left_out = sum(bool(store["left_out"]) for store in pack.stores)
    remarks = [
        *[f"Stores left out of the week's like for like: {left_out:,}. The Stores sheet says why."] * bool(left_out),
        "The Data sheet says why a figure is blank, and what is missing or rejected.",
        f"From run {pack.run_id}, published {pack.published_at:%Y-%m-%d %H:%M} UTC.",
    ]
    for number, remark in enumerate(remarks, row):
        sheet.put(number, 0, remark, font_color=MUTED)
    sheet.cells.set_column(0, 0, 28)
    sheet.cells.set_column(1, 3, 21)
    sheet.cells.hide_gridlines(2)
    sheet.cells.freeze_panes(2, 0)
    sheet.cells.fit_to_pages(1, 1)
    sheet.cells.center_horizontally()
