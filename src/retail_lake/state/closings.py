"""What finance has signed. Both tables are only ever added to, and a lake has them once a month has been closed."""

from retail_lake.intake import Ledger
from retail_lake.lakehouse.tables.declaration import Field, Long, Table, Text, Timestamp

# A topic of the ledger's notes: the last closed month, and any closing that is recorded but not yet published.
CLOSING, THROUGH, PENDING = "closing", "through", "pending"
MONEY = "DECIMAL(28,4)"

CLOSINGS = Table(
    "ops/month_closings",
    key=("closing_id", "month"),
    grain="One row each time that a month is closed or reopened.",
    columns={
        "closing_id": Long("Rises with each use of `close`."),
        "month": Text("As 2026-02."),
        "action": Text("closed or reopened."),
        "run_id": Long("The run that was published at the time."),
        "through_load": Long("The last intake that the run covers."),
        "recorded_at": Timestamp("In UTC."),
    },
)
SIGNED = Table(
    "ops/signed_invoices",
    key=("closing_id", "month", "feed", "invoice_id", "scope"),
    grain="One row per invoice that a closing signed for the first time, or at another value than before.",
    columns={
        "closing_id": Long("The closing. A row counts while that is the last one of the month that it is booked in."),
        "booked_in": Text("The month that it is booked in."),
        "month": Text("The month of its lines."),
        "feed": Text("The feed's name in the settings."),
        "invoice_id": Text("The invoice, as written."),
        "scope": Text("Where the invoice's number is unique; empty if that is the whole feed."),
        "before": Field(MONEY, "Its net revenue as it had been signed, in the reporting currency."),
        "after": Field(MONEY, "Its net revenue as it is signed now."),
        "amount_change": Field(MONEY, "The change in its own currency, which tells a new rate from new lines."),
        "withdrawn_change": Long("The change in how many of its lines are withdrawn."),
        "cause": Text("Of an adjustment: file, withdrawal, rate or restated."),
        "source": Text("The file, or the rate's currency and day."),
    },
)
OF_CLOSINGS = (CLOSINGS, SIGNED)


def closed_through(ledger: Ledger) -> str | None:
    return ledger.notes.get(CLOSING, {}).get(THROUGH)


def month_after(month: str, months: int = 1) -> str:
    year, number = divmod(int(month[:4]) * 12 + int(month[5:]) - 1 + months, 12)
    return f"{year:04}-{number + 1:02}"
