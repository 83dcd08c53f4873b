"""What the order list assumes where the catalogue does not say."""

from statistics import NormalDist
from typing import Any

from pydantic import Field, field_validator

from retail_lake.config.model import Model


class Ordering(Model):
    lead_time_days: int = Field(default=7, ge=0, le=730)
    pack_size: int = Field(default=1, ge=1, le=1_000_000)
    review_days: int = Field(default=7, ge=1, le=365)
    service_level: float = Field(default=0.95, ge=0.5, lt=1)

    @field_validator("service_level", mode="before")
    @classmethod
    def _percent(cls, given: Any) -> Any:
        return float(given.removesuffix("%")) / 100 if isinstance(given, str) and given.endswith("%") else given

    @property
    def safety_factor(self) -> float:
        """How many standard deviations of demand the safety stock covers."""
        return round(NormalDist().inv_cdf(self.service_level), 4)
