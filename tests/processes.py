"""Runs the real commands and the real server in child processes."""

import os
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from django.db import connection

MANAGE = Path(__file__).parent.parent / "manage.py"


def database_url():
    settings = connection.settings_dict
    if connection.vendor == "sqlite":
        return f"sqlite:///{settings['NAME']}"
    return "postgres://{USER}:{PASSWORD}@{HOST}:{PORT}/{NAME}".format(**settings)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Site(ExitStack):
    def __init__(self, folder, **env):
        super().__init__()
        self.folder = folder
        self.env = os.environ | {"DJANGO_SETTINGS_MODULE": "cardsite.settings", "PYTHONUTF8": "1"} | env

    def start(self, *words, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "encoding": "utf-8"} | options
        command = [sys.executable, MANAGE, *map(str, words)]
        process = self.enter_context(subprocess.Popen(command, cwd=self.folder, env=self.env, **options))
        self.callback(process.terminate)
        return process

    def run(self, *words, input="", **options):
        process = self.start(*words, stdin=subprocess.PIPE, **options)
        out, err = process.communicate(input, timeout=300)
        assert "Traceback" not in err, err
        return subprocess.CompletedProcess(words, process.returncode, out, err)

    def serve(self, *words):
        """Returns the server's process and address once it answers. Its errors go to server.log."""
        log = self.enter_context((self.folder / "server.log").open("w"))
        process = self.start("serve", "--port", free_port(), *words, stderr=log)
        for line in process.stdout:
            if line.startswith("Cardsite is at"):
                return process, line.split()[3].rstrip("/")
        raise AssertionError((self.folder / "server.log").read_text())
