"""The private server of `trimwatch run`, on a database in the folder that it is given."""

import os
import shutil
import sys
import threading

from trimwatch.service.config import Config
from trimwatch.service.work.processes import Processes


def _end_with_client(folder: str) -> None:
    """The input closes if the client is killed, and the data must not outlive it."""
    sys.stdin.read()
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_end_with_client, args=(sys.argv[1],), daemon=True).start()
    # A killed server leaves semaphores, and their tracker would say so on the user's terminal.
    os.environ["PYTHONWARNINGS"] = "ignore"
    url = f"sqlite:///{sys.argv[1]}/trimwatch.sqlite"
    config = Config(host="127.0.0.1", port=0, database_url=url, log_level="error")
    with Processes(config.workers) as processes:
        from trimwatch.service.server import serve

        serve(config, processes, is_private=True)
