"""Takes what is new in a landing folder into an inbox of immutable Parquet. Knows nothing of retail or Spark."""

from retail_lake.intake.database.table import DatabaseTable
from retail_lake.intake.formats.reading import read_table
from retail_lake.intake.inbox.folder import Inbox
from retail_lake.intake.inbox.ledger import Delivery, Ledger, Manifest, Notes
from retail_lake.intake.refusal import FileNote, RefusedFile
from retail_lake.intake.source import Source
from retail_lake.intake.taking import Intake, take

__all__ = [
    "DatabaseTable",
    "Delivery",
    "FileNote",
    "Inbox",
    "Intake",
    "Ledger",
    "Manifest",
    "Notes",
    "RefusedFile",
    "Source",
    "read_table",
    "take",
]
