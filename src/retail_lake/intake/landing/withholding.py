"""Withdraws a file that cannot be read, so that runs stop trying it."""

from retail_lake.intake.formats.content import starts_of
from retail_lake.intake.inbox.folder import Inbox
from retail_lake.intake.inbox.ledger import Bookmark, Delivery, FileState
from retail_lake.intake.landing.listing import LandingFile
from retail_lake.intake.landing.load import Load
from retail_lake.intake.refusal import RefusedFile
from retail_lake.lakehouse.storage import Folder


def withhold(landing: Folder, inbox: Inbox, file: LandingFile) -> None:
    """Records its bytes as a withdrawn delivery with no rows. If they change, the file is a new delivery."""
    try:
        [content] = starts_of(landing, file.path, [file.stamp.size], unpack=False)
        end = Bookmark(content.size, content.digest)
    except RefusedFile:
        end = None  # Not even its bytes can be read, so it is known only by its stamp.
    ledger = inbox.ledger()
    id_, source = max(ledger.deliveries, default=0) + 1, file.source.name
    with inbox.writing(), Load(inbox, ledger) as load:
        inbox.discard_uncommitted(ledger)
        load.manifest.deliveries[id_] = Delivery(id_, source, file.path, end=end, mtime_ns=file.stamp.mtime_ns)
        load.manifest.files[file.path] = FileState(source, file.stamp, id_)
        load.manifest.retired.append(id_)
        load.commit()
