"""Telling someone of a failed run, a new alarm and a recovery, each once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from retail_lake.audit.alarm import Alarm, alarm
from retail_lake.audit.result_checks import StoppedByCheck
from retail_lake.audit.sending import send
from retail_lake.lakehouse.errors import AnotherWriter, LakeError, SettingsError, without_secrets
from retail_lake.state.lake import Lake
from retail_lake.state.runs import Layer
from retail_lake.state.standing import StateFile

MOST_WAITING = MOST_LINES = 20
FAILED = "The run failed"


@dataclass(frozen=True)
class Message:
    title: str
    body: str
    is_good_news: bool = False
    # The places of the URLs that have it.
    sent_to: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class Told:
    # By key, the layer of each thing that stands.
    standing: dict[str, Layer | None] = field(default_factory=dict)
    waiting: list[Message] = field(default_factory=list)
    # By the layers that it looked at, the last run's alarms that have no key. The same again is no news either.
    said: dict[str, list[str]] = field(default_factory=dict)


TOLD = StateFile("_notified.json", Told)


def _message(lake: Lake, title: str, lines: Sequence[str], is_good_news: bool = False) -> Message:
    more = [f"And {len(lines) - MOST_LINES:,} more."] * (len(lines) > MOST_LINES)
    where = f"{lake.settings.catalog or lake.settings.lake}, {datetime.now(UTC):%Y-%m-%d %H:%M} UTC"
    body = "\n\n".join([*lines[:MOST_LINES], *more, f"`retail-lake status` shows more. This is about {where}."])
    return Message(f"Retail Lake: {title}", without_secrets(body), is_good_news)


def _failures(lake: Lake, message: Message) -> tuple[Message, list[str]]:
    assert lake.settings.notify, "the settings name no URLs"
    variable = lake.settings.notify.url_env
    try:
        found = send(variable, message.title, message.body, message.is_good_news, message.sent_to)
    except LakeError as error:
        return message, [str(error)]
    except Exception as error:  # Its text may hold the URL.
        return message, [f"Apprise raised {type(error).__name__}"]
    sent = replace(message, sent_to=[*message.sent_to, *(place for place, failed in found.items() if not failed)])
    return sent, [f"URL {place} of {variable} ({failed}) did not take it" for place, failed in found.items() if failed]


def _keep_and_send(lake: Lake, before: Told, now: Told) -> Iterator[str]:
    """What is due is kept first, so that a kill repeats a message and loses none."""
    kept, waiting, problems = before, [], list[str]()

    def keep(told: Told) -> Iterator[str]:
        nonlocal kept
        try:
            if told != kept:
                TOLD.write(lake.tables.files, kept := told)
        except OSError as error:
            yield f"What was notified could not be recorded, so it may be sent again: {error}"

    yield from keep(now)
    for message in now.waiting[-MOST_WAITING:]:
        message, failures = _failures(lake, message)
        waiting += [message] * bool(failures)
        problems += failures
    yield from keep(replace(now, waiting=waiting))
    yield from (
        f"A notification was not sent: {problem}. The next run tries again." for problem in dict.fromkeys(problems)
    )


def _tell(lake: Lake, title: str, raised: Sequence[Alarm], looked_at: Sequence[Layer | None] = ()) -> list[str]:
    """What stands in one of the layers that were `looked_at`, and is not `raised`, is over."""
    try:
        before = TOLD.read(lake.tables.files) or Told()
    except OSError:  # That may be why the run failed. Writing it fails too, and says so.
        before = Told()
    found = {one.key: one.layer for one in raised if one.key}
    over = [key for key, layer in before.standing.items() if layer in looked_at and key not in found]
    said = {**before.said, str(looked_at): [one.message for one in raised if not one.key]}
    fresh = (one for one in raised if one.key not in before.standing)
    news = [*dict.fromkeys(one.message for one in fresh if one.message not in before.said.get(str(looked_at), ()))]
    standing = {key: layer for key, layer in before.standing.items() if key not in over} | found
    cleared = [f"Over: {key}." for key in over]
    due = (
        [_message(lake, title, [*news, *cleared])]
        if news
        else [_message(lake, "recovered", cleared, True)] * bool(over)
    )
    return [*_keep_and_send(lake, before, Told(standing, [*before.waiting, *due], said))]


def tell_of_alarms(lake: Lake, alarms: Sequence[str], only: Layer | None) -> list[str]:
    """Of a run that is done. Returns what went wrong in sending."""
    raised = [one if isinstance(one, Alarm) else alarm(one) for one in alarms]
    return _tell(lake, "needs attention", raised, (None, only) if only else (None, "bronze", "silver", "gold"))


def tell_of_failure(lake: Lake, error: BaseException, only: Layer | None, step: str | None, waiting: int) -> list[str]:
    """An error's own text may quote a row, so the message has only where it arose."""
    if isinstance(error, AnotherWriter):  # Another run is at work, and speaks for itself.
        return []
    key, message = FAILED, f"The run failed{f' in the step `{step}`' if step else ''}, and published nothing."
    if isinstance(error, StoppedByCheck):
        key, message = f"The run was stopped by {' and '.join(f'`{one.name}`' for one in error.results)}", str(error)
    elif isinstance(error, SettingsError):
        key, message = (
            "The settings were wrong",
            "The run did not start: its settings are wrong. `retail-lake run` says how.",
        )
    else:
        message += " Readers stay on the last published run."
    if waiting:
        message += f" {waiting:,} rows have landed and are in no figure yet."
    return _tell(lake, "the run failed", [alarm(message, key=key, layer=only or "gold")])


def send_a_test(lake: Lake) -> None:
    if not lake.settings.notify:
        raise SettingsError("Set `notify: {url_env: NAME}`, where NAME is a variable that holds Apprise URLs.")
    if failures := _failures(lake, _message(lake, "a test", ["Notifications work."], is_good_news=True))[1]:
        raise LakeError(f"The test was not sent: {'; '.join(failures)}.")
