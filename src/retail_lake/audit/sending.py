"""Sending a message through Apprise. Nothing from here holds a URL, not even an error or a log."""

import logging
import os
from collections.abc import Collection
from importlib.util import find_spec

from retail_lake.lakehouse.errors import LakeError


def send(variable: str, title: str, body: str, is_good_news: bool, done: Collection[int] = ()) -> dict[int, str | None]:
    """By each URL's place in the variable, but those that are `done`: None, or the name of the service that failed."""
    if not find_spec("apprise"):
        raise LakeError("Apprise is not installed. Install Retail Lake with the extra `notify`")
    if not (urls := os.environ.get(variable, "").strip()):
        raise LakeError(f"{variable} is not set. Set it to one or more Apprise URLs")
    import apprise

    # It logs hosts, users and the servers' answers.
    logging.getLogger("apprise").disabled = True
    services = apprise.Apprise()
    if not services.add(urls) or not len(services):
        raise LakeError(f"{variable} has a URL that Apprise does not know")
    kind = apprise.NotifyType.SUCCESS if is_good_news else apprise.NotifyType.WARNING
    failures: dict[int, str | None] = {}
    for place, service in enumerate(services, start=1):
        if place not in done:
            is_sent = apprise.Apprise(service).notify(body, title, kind, body_format=apprise.NotifyFormat.TEXT)
            failures[place] = None if is_sent else str(service.service_name)
    return failures
