"""Which kind of feed a table is, by its headers and its key."""

from collections.abc import Sequence

from retail_lake.commands.inspection.folder.exports import Export
from retail_lake.commands.inspection.names import OTHER_NAMES, named, things
from retail_lake.config.kinds import KindName
from retail_lake.intake.formats.headers import match_key

# The kinds that list things, each with the role of its id.
LISTS: dict[KindName, str] = {"products": "product_id", "stores": "store_id", "customers": "customer_id"}
_EVENTS: dict[KindName, tuple[str, ...]] = {
    "stock": ("listed_on", "product_id", "on_hand"),
    "inventory": ("log_id", "product_id", "movement_type", "quantity_change", "moved_at"),
    "web": ("invoice_id", "product_id", "quantity"),
}


def header_for(export: Export, role: str) -> str | None:
    return named(export.fields, OTHER_NAMES[role])


def id_of(export: Export, role: str) -> str | None:
    """The header by which the table lists things of this role, if it does."""
    is_named_so = export.thing in map(match_key, things(role))
    if (header := header_for(export, role)) and (is_named_so or export.key == (header,)):
        return header
    if header and export.key and header_for(export, "valid_from"):
        return header
    return export.key[0] if is_named_so and len(export.key) == 1 else None


def kind_of(export: Export, everything: Sequence[Export]) -> KindName:
    """A table of orders may well say when each was shipped, so that alone makes no shipments."""
    for kind, roles in _EVENTS.items():
        if all(header_for(export, role) for role in roles):
            return kind
    if header_for(export, "invoice_id") and header_for(export, "shipped_at"):
        is_needed = any(kind_of(other, ()) == "web" and not header_for(other, "sold_at") for other in everything)
        return "table" if is_needed and header_for(export, "sold_at") else "shipments"
    is_orders = export.thing in map(match_key, things("invoice_id")) or export.key == (
        header_for(export, "invoice_id"),
    )
    return next((kind for kind, role in LISTS.items() if id_of(export, role) and not is_orders), "table")
