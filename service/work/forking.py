"""The template: a process that loads once all that a fit needs, and forks the fitting ones."""

import multiprocessing.forkserver
import multiprocessing.util
import os
import shutil
import sys
import tempfile
from typing import Any

from trimwatch.service.errors import CannotStart

if sys.platform == "win32":  # It cannot fork, so each process loads for itself.
    FORKS = multiprocessing.get_context("spawn")
else:
    FORKS = multiprocessing.get_context("forkserver")
_LONGEST_FOLDER = 64
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def start_template() -> None:
    """Call it before any heavy import, so that the two processes load side by side."""
    # Without a safe path, a file in the working folder could pass for one of the modules.
    os.environ.update(_ONE_THREAD, PYTHONSAFEPATH="1")
    if sys.platform != "win32":
        FORKS.set_forkserver_preload(["trimwatch.service.work.template"])
        try:
            _make_socket_folder()
            multiprocessing.forkserver.ensure_running()
        except OSError as error:
            raise CannotStart(f"Cannot make a socket in the temporary folder: {error}.") from None


def _make_socket_folder() -> None:
    """A socket's whole path must fit in about 100 bytes, which a deep TMPDIR does not allow."""
    usual = tempfile.gettempdir()
    tempfile.tempdir = usual if len(os.fsencode(usual)) <= _LONGEST_FOLDER else "/tmp"
    multiprocessing.util.get_temp_dir()
    tempfile.tempdir = usual


def replace_lost_template() -> None:
    """For when its socket has been removed, as by a cleaner of the temporary folder.

    multiprocessing looks only at whether the template lives, and has no public way to forget it.
    """
    server: Any = multiprocessing.forkserver._forkserver
    process: Any = multiprocessing.current_process()
    with server._lock:
        if server._forkserver_pid and not os.path.exists(server._forkserver_address):
            os.close(server._forkserver_alive_fd)  # It ends once its last fork has.
            server._forkserver_pid = process._config["tempdir"] = None
            _make_socket_folder()


def remove_template_socket() -> None:
    """For a process that ends without running its exit handlers."""
    shutil.rmtree(multiprocessing.util.get_temp_dir(), ignore_errors=True)
