"""The server's processes. Windows starts a worker by importing this, so it must not need Django to be set up."""

import multiprocessing
import os
import threading
from wsgiref.types import WSGIApplication


def load_application() -> WSGIApplication:
    """Returns the site, in a worker that ends when the server does, however that goes."""
    threading.Thread(target=_end_with_server, daemon=True).start()
    from cardsite.wsgi import application

    return application


def _end_with_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(1)


class InterruptibleEvent(threading.Event):
    """On Windows a wait without a time limit never sees Ctrl-C, so this one wakes now and then."""

    def wait(self, timeout: float | None = None) -> bool:
        if timeout is not None:
            return super().wait(timeout)
        while not super().wait(0.2):
            pass
        return True
