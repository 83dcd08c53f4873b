"""One spelling for each city and each country."""

import functools
import re

import pyarrow as pa
import pycountry

from retail_lake.lakehouse.spark import DataFrame, F, SparkSession
from retail_lake.notation.text import CELL_ERRORS, NOTHING
from retail_lake.silver.values.layers import Reading, rewritten
from retail_lake.silver.values.text import narrowed, says_nothing

# Names in common use that ISO 3166 does not list.
ALSO_KNOWN_AS = {
    "AE": ("UAE",),
    "AT": ("Österreich",),
    "CH": ("Schweiz", "Suisse"),
    "DE": ("Deutschland",),
    "ES": ("España",),
    "GB": ("UK", "Great Britain", "Britain", "England", "Scotland", "Wales", "Northern Ireland"),
    "IE": ("Eire", "Éire", "Republic of Ireland"),
    "IT": ("Italia",),
    "NL": ("Holland", "Nederland", "The Netherlands"),
    "RU": ("Russia",),
    "TR": ("Turkey",),
    "ZA": ("RSA",),
}


@functools.cache
def _spellings() -> pa.Table:
    names: dict[str, str] = {}
    for country in pycountry.countries:
        listed = [getattr(country, key, None) for key in ("common_name", "name", "official_name", "alpha_2", "alpha_3")]
        spellings = [*filter(None, listed), *ALSO_KNOWN_AS.get(country.alpha_2, ())]
        names |= {re.sub(r"[. ]", "", spelling).upper(): spellings[0] for spelling in spellings}
    del names["NA"]  # Far more often "not available" than Namibia.
    return pa.table({"_spelling": list(names), "_country": list(names.values())})


def countries(spark: SparkSession) -> DataFrame:
    return spark.createDataFrame(_spellings())


def title_case(value: str) -> str:
    """Stoke-On-Trent, King's Lynn. Engines differ on whether `initcap` sees a word after a hyphen, but not a space."""
    mark = r"([^\p{L}\p{M}\p{N}])"
    spaced = rewritten(narrowed(value), ("[ \u00a0]+", " "), (mark, "$1 "))
    general = rewritten(f"initcap({spaced})", (mark + " ", "$1"), ("['\u2019]S( |$)", "'s$1"))
    return f"""CASE
        WHEN {says_nothing(value, (*NOTHING, *CELL_ERRORS))} THEN NULL
        WHEN {value} RLIKE '^[A-Za-z]+( [A-Za-z]+)*$' THEN initcap({value})
        ELSE {general}
    END"""


def cities(*columns: str) -> Reading:
    return Reading(columns, [{"@": title_case("@")}])


def with_known_country(rows: DataFrame, known: DataFrame) -> DataFrame:
    """Adds what `COUNTRY` needs."""
    is_known = F.expr(f"upper(replace(replace({narrowed('country')}, '.', ''), ' ', '')) = _spelling")
    return rows.join(F.broadcast(known), is_known, "left")


# A country that is not known is kept, in title case.
COUNTRY = Reading(["country"], [{"@": f"IF(_country IS NULL, {title_case('@')}, _country)"}])
