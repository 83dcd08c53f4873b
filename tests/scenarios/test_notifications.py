"""Notifications, to a mail server and a webhook on loopback."""

import email
import email.policy
import json
import logging
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from aiosmtpd.controller import Controller

from retail_lake import LakeError, pipeline
from tests.postgres import closed_port
from tests.scenarios.test_checks import TOO_MANY, sale, write_check

SECRET = "hook-made-up-secret"


class Receivers:
    def __init__(self):
        self.mails, self.posts, self.status = [], [], 200

    async def handle_DATA(self, server, session, envelope):
        mail = email.message_from_bytes(envelope.content, policy=email.policy.default)
        self.mails.append(f"{mail['Subject']}\n{mail.get_body(['plain']).get_content()}")
        return "250 OK"


@pytest.fixture
def told(shop, monkeypatch):
    found = Receivers()

    class Hook(BaseHTTPRequestHandler):
        def do_POST(self):
            posted = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            found.posts += [f"{posted['title']}\n{posted['message']}"] * (found.status == 200)
            self.send_response(found.status)
            self.end_headers()

        def log_message(self, *_):
            """It would print the path."""

    (mail := Controller(found, hostname="127.0.0.1", port=closed_port())).start()
    with HTTPServer(("127.0.0.1", 0), Hook) as hook:
        threading.Thread(target=hook.serve_forever).start()
        addresses = "from=lake@example.com&to=team@example.com&smtp=127.0.0.1&format=text"
        monkeypatch.setenv(
            "TELL", f"mailto://127.0.0.1:{mail.port}?{addresses} json://127.0.0.1:{hook.server_port}/{SECRET}"
        )
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        shop.options["notify"] = {"url_env": "TELL"}
        yield found
        hook.shutdown()
    mail.stop()


def titles(messages):
    return [message.splitlines()[0].removeprefix("Retail Lake: ") for message in messages]


def test_an_alarm_is_sent_once_over_five_runs_and_once_when_it_clears(shop, told):
    write_check(shop, "too_many", "SELECT customer_id, city FROM sales WHERE quantity > 100")
    shop.land("web/1.csv", sale(1, 500))
    for number in range(5):
        if number == 2:
            shop.land("web/2.csv", sale(2))
        assert len(shop.run().alarms) == 1
    shop.land("web/3.csv", sale(1, 5))
    for _ in range(2):
        shop.run()
    for messages in (told.mails, told.posts):
        assert titles(messages) == ["needs attention", "recovered"]
        assert "The check `too_many` gives 1 row" in messages[0]
        assert "`retail-lake status`" in messages[0]
        assert "York" not in str(messages)


def test_a_jobs_layers_a_failure_and_a_stop_each_tell_once_and_quote_no_row(shop, told, monkeypatch):
    shop.land("web/1.csv", sale(1))
    shop.land("web/people.csv", header="Made Up,made.up@example.com")
    for layer in ["bronze", "silver", "gold"] * 2:
        shop.run(only=layer)
    assert titles(told.posts) == ["needs attention"]

    shop.land("web/2.csv", sale(2, 500))
    with monkeypatch.context() as patch:
        patch.setattr(pipeline, "audit", lambda *_, **__: int("Made Up"))
        for _ in range(2):
            with pytest.raises(ValueError, match="Made Up"):
                shop.run()
    assert "failed in the step `audit`" in told.posts[1]
    write_check(shop, "too_many", TOO_MANY)
    with pytest.raises(LakeError):
        shop.run()
    (shop.landing / "web/people.csv").unlink()
    shop.land("web/3.csv", sale(2))
    shop.run()
    assert titles(told.posts) == ["needs attention", "the run failed", "the run failed", "recovered"]
    assert told.posts[-1].count("Over: ") == 3
    assert "made" not in str(told.posts).lower()


def test_a_failed_send_is_reported_and_tried_again_and_no_url_is_kept(shop, told, capsys, caplog, monkeypatch):
    caplog.set_level(logging.INFO)
    told.status = 500
    shop.land("web/1.csv", sale(1))
    shop.land("web/2.pdf", header="x")
    report = shop.run()
    assert (report.status, len(told.mails)) == ("published", 1)
    assert report.notes == [
        "A notification was not sent: URL 2 of TELL (JSON) did not take it. The next run tries again."
    ]
    status, printed = shop.command(capsys, "notify", "--test")
    assert (status, "URL 2 of TELL" in printed.err) == (1, True)

    told.status = 200
    assert (shop.run().notes, shop.run().notes, shop.command(capsys, "notify", "--test")[0]) == ([], [], 0)
    assert (titles(told.mails), titles(told.posts)) == (
        ["needs attention", "a test", "a test"],
        ["needs attention", "a test"],
    )

    for urls, cause in {f"nothing://{SECRET}": "a URL that Apprise does not know", "": "TELL is not set"}.items():
        monkeypatch.setenv("TELL", urls)
        status, printed = shop.command(capsys, "notify", "--test")
        assert (status, cause in printed.err, SECRET in printed.err) == (1, True, False)
    kept = [caplog.text, *(file.read_bytes().decode("latin-1") for file in shop.lake.rglob("*") if file.is_file())]
    assert [text for text in kept if SECRET in text] == []
