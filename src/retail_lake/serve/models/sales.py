"""The commercial KPIs."""

from collections.abc import Sequence
from datetime import date
from typing import Literal

from pydantic import Field

from retail_lake.serve.models.base import Answer, Model, Period, Ranking


class Headlines(Model):
    total_revenue: float = Field(default=0, description="Net of returns.")
    gross_sales: float = 0
    returns: float = 0
    total_orders: int = 0
    total_customers: int = Field(default=0, description="Known customers with an order.")
    average_order_value: float | None = None
    gross_margin: float | None = None
    costed_share: float | None = Field(default=None, description="The share of lines that the margin covers.")


class Summary(Headlines, Answer):
    currency: str
    period: Period | None = None
    previous_period: Period | None = Field(default=None, description="As many days just before, if the data has them.")
    previous: Headlines | None = None


class TrendPoint(Model):
    period_start: date
    days: int
    net_revenue: float
    gross_sales: float
    returns: float
    orders: int
    year_before: float | None
    change: float | None


class RevenueTrend(Answer):
    period: Literal["day", "week", "month"]
    points: Sequence[TrendPoint] = ()


class Share(Model):
    net_revenue: float
    share: float | None


class Product(Model):
    product_id: str
    name: str
    category: str
    net_revenue: float
    returns: float
    units: float
    gross_margin: float | None


class Category(Share):
    category: str
    gross_margin: float | None


class TopProducts(Ranking):
    products: Sequence[Product] = ()
    categories: Sequence[Category] = ()


class Country(Share):
    country: str


class City(Country):
    city: str
    orders: int


class CitySales(Ranking):
    cities: Sequence[City] = ()
    countries: Sequence[Country] = ()


class Channel(Share):
    channel: str
    orders: int
    average_order_value: float | None


class Store(Share):
    store: str
    name: str = Field(description="As a list of stores has it, or else the same as `store`.")
    channel: str
    gross_margin: float | None


class SalesChannel(Ranking):
    channels: Sequence[Channel] = ()
    stores: Sequence[Store] = ()
