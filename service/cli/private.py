"""The private server of `trimwatch run`, on a database in the folder that it is given."""

import os
import shutil
import sys
import threading

from trimwatch.service.cli import launch
from trimwatch.service.config import Config
from trimwatch.service.work.forking import remove_template_socket


def _end_with_client(folder: str) -> None:
    """The input closes when the client ends or is killed, and the data must not outlive it."""
    sys.stdin.read()
    shutil.rmtree(folder, ignore_errors=True)
    remove_template_socket()
    os._exit(0)


if __name__ == "__main__":
    threading.Thread(target=_end_with_client, args=(sys.argv[1],), daemon=True).start()
    url = f"sqlite:///{sys.argv[1]}/trimwatch.sqlite"
    config = Config(host="127.0.0.1", port=0, database_url=url, log_level="error")
    launch.serve(config, is_private=True)
