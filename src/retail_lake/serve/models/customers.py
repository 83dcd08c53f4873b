"""The customer KPIs."""

from collections.abc import Sequence
from datetime import date

from pydantic import Field

from retail_lake.serve.models.base import Model, Ranking


class CustomerCounts(Model):
    customers: int = 0
    new_customers: int = 0
    returning_customers: int = 0


class CustomerSummary(CustomerCounts):
    repeat_rate: float | None = None
    lifetime_value: float | None = None


class CustomerMonth(Model):
    month: date
    new_customers: int
    returning_customers: int
    returning_orders: int


class CustomerCity(CustomerCounts):
    city: str
    country: str


class Segment(Model):
    segment: str
    customers: int
    share: float
    net_revenue: float
    mean_orders: float
    mean_days_since: float


class CohortCell(Model):
    cohort: date
    months_later: int
    cohort_size: int
    customers: int
    retention: float


class BasketPair(Model):
    product_id: str
    name: str
    with_product_id: str
    with_name: str
    orders: int
    support: float
    confidence: float = Field(description="The share of the first product's orders that have the second.")
    reverse_confidence: float
    lift: float


class CustomerInsights(Ranking):
    summary: CustomerSummary = CustomerSummary()
    previous: CustomerSummary | None = None
    new_and_returning: Sequence[CustomerMonth] = ()
    segments: Sequence[Segment] = ()
    cohorts: Sequence[CohortCell] = ()
    basket_pairs: Sequence[BasketPair] = ()
    cities: Sequence[CustomerCity] = ()
