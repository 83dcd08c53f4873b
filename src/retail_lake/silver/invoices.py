"""What makes one invoice: its number within a scope, which is the feed, a store or a store's day."""

from retail_lake.config import Feed
from retail_lake.lakehouse.sql import literal

# An invoice as one delivery has it. Each line that has no invoice number is on its own.
INVOICE = "PARTITION BY _delivery, _invoice"


def roles_of_the_scope(feed: Feed) -> tuple[str, ...]:
    of_a_store = ("store", "city") if feed.kind == "pos" else ("store",)
    return {"feed": (), "store": of_a_store, "store_day": (*of_a_store, "sold_at")}[feed.invoice_scope]


def store_of(feed: Feed, store: str = "store", city: str = "city") -> str:
    """A till with no StoreID goes by its city. A web shop's own name for itself is that of the default store."""
    if feed.kind == "pos":
        return f"IF({store} = 'ONLINE', 'Online', coalesce({store}, {city}))"
    return f"nullif({store}, 'ONLINE')"


def scope_of(feed: Feed, store: str = "store", at: str = "sold_at") -> str:
    """Empty where invoice numbers are unique in the feed, and null where the day is needed and not known."""
    day = f", ' ', CAST(CAST({at} AS DATE) AS STRING)" if feed.invoice_scope == "store_day" else ""
    return "''" if feed.invoice_scope == "feed" else f"concat('at ', upper(coalesce({store}, '')){day})"


def invoice_of(invoice_id: str, scope: str) -> str:
    """The value of `_invoice`."""
    return f"coalesce(concat({invoice_id}, {literal(chr(0x1F))}, {scope}), concat('row ', CAST(_row AS STRING)))"


def is_cancellation(feed: Feed, invoice_id: str = "invoice_id") -> str:
    return f"{invoice_id} RLIKE {literal('(?i)' + feed.return_pattern)}"


def order_id_of(feed: Feed, invoice_id: str = "invoice_id") -> str:
    """The invoice itself, or the one that a return's invoice names."""
    named = f"regexp_extract({invoice_id}, {literal('(?i)' + feed.return_pattern)}, 1)"
    return f"IF({is_cancellation(feed, invoice_id)}, {named}, {invoice_id})"
