import errno
import socket
import threading
import time
from contextlib import suppress
from ipaddress import ip_address
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser
from django.db import connection, connections
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from cards.library.problems import Refused
from cards.management.arguments import number
from cardsite.serving.connections import THREADS
from cardsite.serving.workers import InterruptibleEvent, load_application
from combat.engine.kernel.native.library import library

from . import setup


class Command(setup.Command):
    help = "Run `setup`, then serve the site."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: 127.0.0.1)")
        parser.add_argument("--port", type=number(1, 65535), default=8000, help="the port to listen on (default: 8000)")
        parser.add_argument("--workers", type=number(1, 64), help="server processes (default: 1, or 4 on PostgreSQL)")

    def run(self, **options: Any) -> None:
        host, port, workers = options["host"], options["port"], options["workers"]
        address = _free_address(host, port)
        super().run(**options)
        workers = workers or (1 if connection.vendor == "sqlite" else 4)
        library().warm()
        connections.close_all()  # The workers are forked, and must not share a connection.
        self.stdout.flush()
        server = Granian(
            "cardsite.wsgi:application",
            address=address,
            port=port,
            interface=Interfaces.WSGI,
            workers=workers,
            blocking_threads=THREADS,
            websockets=False,
            respawn_failed_workers=True,
            workers_kill_timeout=3,
            log_level=LogLevels.error,
        )
        server.on_startup(threading.Thread(target=self.announce, args=(address, port), daemon=True).start)
        server.main_loop_interrupt = InterruptibleEvent()
        server.serve(target_loader=load_application, wrap_loader=False)

    def announce(self, address: str, port: int) -> None:
        """Prints the address once it answers."""
        if ip_address(address).is_unspecified:
            address = "::1" if ":" in address else "127.0.0.1"
        while True:
            time.sleep(0.1)
            with suppress(OSError), socket.create_connection((address, port), timeout=1):
                break
        url = f"http://[{address}]:{port}/" if ":" in address else f"http://{address}:{port}/"
        self.say(f"Cardsite is at {url} (Ctrl-C stops it)")
        self.stdout.flush()


def _free_address(host: str, port: int) -> str:
    """The host's IP address. The port is tried here because granian would share it with another server."""
    if host not in ("localhost", "127.0.0.1", "::1") and not settings.CARDSITE_ALLOWED_HOSTS:
        raise Refused(f"to serve on {host}, set CARDSITE_ALLOWED_HOSTS to the names that people will reach the site by")
    try:
        with socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
            return str(probe.getsockname()[0])
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise Refused(
                f"port {port} is already in use: stop what is using it, or pick another with --port"
            ) from error
        raise Refused(f"cannot listen on {host}, port {port}: {error.strerror}") from error
