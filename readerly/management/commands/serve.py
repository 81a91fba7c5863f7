import ipaddress
import os
import signal
import socket
from argparse import ArgumentParser
from contextlib import ExitStack
from http.client import HTTPConnection
from threading import Event, Thread
from typing import Any

from django.conf import settings

from annotation.errors import InvalidInputError
from annotation.management.base import ReaderlyCommand
from annotation.services import accounts, jobs
from annotation.whole_files import whole_file
from readerly import demo
from readerly.processes import start_web_server, start_worker, stop_all

START_TIMEOUT_SECONDS = 60


class Command(ReaderlyCommand):
    help = "Run the web server and the workers until Ctrl-C."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="address to listen on (default: this computer only)")
        parser.add_argument("--port", type=int, default=8000, help="default 8000; 0 picks a free one")
        parser.add_argument("--demo", action="store_true", help="add a sample study and print sign-in links to it")

    def handle(self, *, host: str, port: int, **options: Any) -> None:
        with ExitStack() as cleanup:
            listener = cleanup.enter_context(_listen(host, port))
            address = _announce_address(host, listener)
            demo.revoke_links()  # Left behind if the last run was killed.
            links = {}
            if options["demo"]:
                links = demo.prepare()
                cleanup.callback(demo.revoke_links)

            stop = Event()
            for signal_number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
                signal.signal(signal_number, lambda *_: stop.set())
            children = [start_web_server(listener)]
            cleanup.callback(stop_all, children)
            if not links and not accounts.admin_exists():  # Making an address loads every view, so not before now.
                links = {"Create the first admin": accounts.first_admin_link()}
            if not _becomes_healthy(listener, stop):
                return
            children += [start_worker(queue) for queue in jobs.QUEUES]
            Thread(target=_schedule, args=[stop], daemon=True).start()

            self.stdout.write(f"Readerly is running at {address}/ with its data in {settings.HOME}")
            for label, path in links.items():
                self.stdout.write(f"  {label + ':':<10} {address}{path}")
            self.stdout.write("Press Ctrl-C to stop.")
            self.stdout.flush()
            while not stop.wait(0.5):
                for child in children:
                    child.revive()


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=1024)
    except (OSError, OverflowError) as error:
        raise InvalidInputError(f"Cannot listen on {host} port {port}: {error}. Choose another with --port.") from error


def _announce_address(host: str, listener: socket.socket) -> str:
    """Tell the web server which names to answer to, and later commands where their links should point."""
    bound_ip, port = listener.getsockname()[:2]
    ip = ipaddress.ip_address(bound_ip)
    name = socket.gethostname() if ip.is_unspecified else f"[{host}]" if ":" in host else host
    # On a network, people reach this computer by names that we cannot know.
    os.environ.setdefault(
        "READERLY_ALLOWED_HOSTS", ",".join([*settings.ALLOWED_HOSTS, name if ip.is_loopback else "*"])
    )
    address = f"http://{name}:{port}"
    with whole_file(settings.LAST_ADDRESS_FILE) as file:
        file.write(address.encode())
    return settings.PUBLIC_ADDRESS or address


def _becomes_healthy(listener: socket.socket, stop: Event) -> bool:
    """Wait for the web server's first answer. False if we are told to stop first."""
    ip, port = listener.getsockname()[:2]
    own_ip = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(ip, ip)
    for _ in range(START_TIMEOUT_SECONDS):
        connection = HTTPConnection(own_ip, port, timeout=1)
        try:
            connection.request("GET", "/healthz")
            connection.getresponse()
            return True
        except OSError:
            if stop.wait(0.05):
                return False
        finally:
            connection.close()
    raise InvalidInputError("The web server did not start. Its own messages are above.")


def _schedule(stop: Event) -> None:
    from readerly.scheduler import run_scheduler  # Importing Celery need not delay the first page.

    run_scheduler(stop)
