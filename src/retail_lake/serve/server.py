"""Running the application on a port, in a background thread."""

import errno
import os
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import uvicorn

from retail_lake.config import Settings
from retail_lake.lakehouse.errors import LakeError, SettingsError
from retail_lake.serve.app import create_app
from retail_lake.serve.guard import TOKEN_VARIABLE, token_for
from retail_lake.serve.published import Published
from retail_lake.serve.sync import Syncer


@dataclass(frozen=True)
class Server:
    url: str
    _published: Published
    _thread: threading.Thread

    @property
    def is_alive(self) -> bool:
        return self._thread.is_alive()

    def refresh(self) -> None:
        """Pick up the last published run now. Otherwise a request does, within a second of it."""
        self._published.refresh()

    def wait(self) -> None:
        """Block until the server stops, or until Ctrl-C."""
        with suppress(KeyboardInterrupt):
            while self.is_alive:
                # Not a join: Python takes a thread to have ended if a join of it is interrupted.
                time.sleep(0.2)


def _listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise SettingsError(f"--port must be from 0 to 65535, not {port}.")
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise LakeError(
                f"Port {port} is in use on {host}. Stop what is using it, or choose another --port."
            ) from error
        raise LakeError(f"Cannot listen on {host}, port {port}: {error.strerror}. Check --host and --port.") from error
    # Connections inherit this. Without it, each small answer waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


@contextmanager
def serving(
    settings: Settings, host: str = "127.0.0.1", port: int = 8000, *, reread: Callable[[], Settings] | None = None
) -> Iterator[Server]:
    """Serve the lake until the block ends. Port 0 picks a free one.

    `reread` gives the settings as they are now, for each sync and each new run. Without it they stay as given.
    """
    token = token_for(host, os.environ.get(TOKEN_VARIABLE))
    with _listen(host, port) as listener:
        published = Published(settings, reread)
        syncer = Syncer(reread or (lambda: settings), after=published.refresh)
        app = create_app(published, syncer, token)
        # No logging set-up of uvicorn's: its warnings and errors reach stderr, and requests are not logged.
        config = uvicorn.Config(app, log_config=None, access_log=False, ws="none", timeout_graceful_shutdown=5)
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=([listener],), name="retail-lake-server", daemon=True)
        shown = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
        url = f"http://{shown}:{listener.getsockname()[1]}"
        thread.start()
        try:
            while not server.started:
                thread.join(0.01)
                if not thread.is_alive():
                    raise LakeError(f"The server at {url} stopped as it started; the error above says why.")
            yield Server(url, published, thread)
        finally:
            server.should_exit = True
            thread.join()
            syncer.stop()
