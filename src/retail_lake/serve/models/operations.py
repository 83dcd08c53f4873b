"""Delivery, seasonality and stock."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Literal

from pydantic import Field

from retail_lake.serve.models.base import Model, Period, Ranking


class Delivery(Model):
    shipments: int = 0
    delivered: int = 0
    mean_days: float | None = None
    median_days: float | None = None
    p90_days: float | None = None
    on_time_share: float | None = None
    overdue: int = 0
    late: int = Field(default=0, description="Delivered after the promised days, or overdue.")
    kept_share: float | None = Field(default=None, description="On time, of those that are delivered or overdue.")


class CountryDelivery(Delivery):
    country: str


class DeliveryDays(Model):
    delivery_days: int
    shipments: int


class OverdueShipment(Model):
    invoice_id: str
    shipment_id: str | None
    shipped_at: datetime
    city: str
    country: str
    days_open: int


class LateShipment(Model):
    invoice_id: str
    shipment_id: str | None
    shipped_at: datetime
    country: str
    days_taken: int
    is_delivered: bool


class Turnover(Model):
    first_day: date | None = None
    last_day: date | None = None
    days: int = 0
    cost_of_goods_sold: float | None = None
    average_stock_value: float | None = None
    turnover: float | None = None


class Season(Model):
    season: Literal["month", "weekday", "part_of_week"]
    position: int
    name: str
    days: int
    mean_daily_revenue: float
    seasonal_index: float | None


class Operations(Ranking):
    promise_days: int
    delivery: Delivery = Delivery()
    previous_delivery: Delivery | None = None
    delivery_by_country: Sequence[CountryDelivery] = ()
    delivery_days: Sequence[DeliveryDays] = ()
    overdue_now: int = Field(default=0, description="Whenever they were shipped; so are those in `overdue_shipments`.")
    overdue_shipments: Sequence[OverdueShipment] = ()
    late_shipments: Sequence[LateShipment] = ()
    turnover: Turnover = Turnover()
    seasonality: Sequence[Season] = ()


class StockSummary(Model):
    products: int = 0
    on_hand: float = 0
    stock_value: float | None = None
    without_cost: int = 0
    out_of_stock: int = 0
    running_out: int = 0
    slow_moving: int = 0


class ProductStock(Model):
    product_id: str
    name: str
    on_hand: float
    stock_value: float | None
    sold_in_30_days: float
    days_of_cover: float | None
    turnover: float | None


class NeverStocked(Model):
    product_id: str
    name: str
    sold_in_30_days: float


class Warehouse(Model):
    warehouse_code: str
    on_hand: float
    stock_value: float | None
    negative_products: int


class Inventory(Ranking):
    summary: StockSummary = StockSummary()
    out_of_stock: Sequence[ProductStock] = ()
    running_out: Sequence[ProductStock] = ()
    slow_moving: Sequence[ProductStock] = ()
    never_stocked: Sequence[NeverStocked] = ()
    selling_days: Period | None = Field(default=None, description="The days that rates of sale are taken over.")
    warehouses: Sequence[Warehouse] = ()
