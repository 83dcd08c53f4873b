"""An alarm that knows whether it stands from run to run, and what may be said of it outside the lake."""

from retail_lake.state.runs import Layer


class Alarm(str):
    """Any other text among a run's alarms is raised once, and has none of a file's values."""

    # The same for as long as it stands; None for one that is raised once.
    key: str | None
    # The layer whose run looks for it; None for any.
    layer: Layer | None
    message: str


def alarm(text: str, *, key: str | None = None, layer: Layer | None = None, message: str | None = None) -> Alarm:
    found = Alarm(text)
    found.key, found.layer, found.message = key, layer, message or text
    return found
