"""The weekly trading figures, products' performance, and the order list."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Literal

from pydantic import Field

from retail_lake.kpis.trading import Level, Span
from retail_lake.serve.models.base import Answer, Model, Period, Ranking


class TradingFigures(Model):
    net_revenue: float
    last_year: float | None = None
    change: float | None = None
    growth_rate: float | None = None
    like_for_like: float | None = None
    like_for_like_last_year: float | None = None
    like_for_like_rate: float | None = None
    budget: float | None = None
    budget_rate: float | None = Field(default=None, description="Above budget, as a share of it.")
    margin: float | None = None
    gross_margin: float | None = None
    orders: int | None = Field(description="Not counted for a product.")
    units: float


class TradingSpan(TradingFigures, Period):
    span: Span
    blanks: Mapping[str, str] = Field(description="By figure, why it is blank or cannot be compared.")


class FiscalWeek(Period):
    label: str
    is_whole: bool


class Trading(Answer):
    chosen: FiscalWeek | None = None
    weeks: Sequence[FiscalWeek] = Field(default=(), description="All that the data reaches, the latest first.")
    figures: TradingSpan | None = None


class WeekPoint(Model):
    label: str
    first_day: date
    net_revenue: float
    last_year: float | None
    budget: float | None


class TradingTrend(Answer):
    points: Sequence[WeekPoint] = ()


class Moves(Model):
    first_day: date = Field(description="Of the first chosen week that has a last year.")
    last_year: float
    new_stores: float
    closed_stores: float
    price: float
    volume: float
    mix: float
    net_revenue: float


class StoreLeftOut(Model):
    store: str
    name: str
    standing: Literal["new", "closed"]
    weeks: int
    reason: str


class WhyItMoved(Answer):
    moves: Moves | None = None
    stores_left_out: Sequence[StoreLeftOut] = ()
    stores_without_budget: Sequence[str] = ()


class TradingRow(TradingFigures):
    id: str
    name: str
    within: str | None = Field(description="A store's region, or a product's category.")


class TradingBreakdown(Ranking):
    level: Level
    rows: Sequence[TradingRow] = ()


class ProductPerformance(Model):
    product_id: str
    name: str
    category: str
    net_revenue: float
    last_year: float | None
    change: float | None
    margin: float | None
    gross_margin: float | None
    units: float
    abc_class: Literal["A", "B", "C"]
    sell_through_rate: float | None
    discount_rate: float | None
    return_rate: float | None


class ProductClass(Model):
    abc_class: Literal["A", "B", "C"]
    products: int
    net_revenue: float


class ProductLists(Ranking):
    best: Sequence[ProductPerformance] = ()
    worst: Sequence[ProductPerformance] = ()
    best_margin: Sequence[ProductPerformance] = ()
    worst_margin: Sequence[ProductPerformance] = ()
    risers: Sequence[ProductPerformance] = ()
    fallers: Sequence[ProductPerformance] = ()
    classes: Sequence[ProductClass] = ()


class DeadProduct(Model):
    product_id: str
    name: str
    last_sold_on: date | None
    on_hand: float
    stock_value: float | None


class DeadStock(Ranking):
    products: Sequence[DeadProduct] = ()
    stock_value: float | None = None
    blank: str | None = Field(default=None, description="Why there can be no list, if there cannot.")


class OrderLine(Model):
    product_id: str
    name: str
    location: str
    order_quantity: float
    order_value: float | None
    daily_rate: float
    lead_time_days: float
    safety_stock: float
    available: float
    pack_size: float


class OrderList(Ranking):
    lines: Sequence[OrderLine] = ()
    order_value: float | None = None
    without_cost: int = Field(default=0, description="Lines to order that `order_value` leaves out.")
    without_rate: int = Field(default=0, description="Lines that were never in stock lately, and so have no quantity.")
    blank: str | None = Field(default=None, description="Why there can be no list, if there cannot.")
