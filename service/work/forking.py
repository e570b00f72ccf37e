"""The template: a process that loads once all that a fit needs, and forks the fitting ones."""

import logging
import multiprocessing.forkserver
import multiprocessing.util
import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from multiprocessing.process import BaseProcess
from typing import Any

from trimwatch.service.failure import Failure

log = logging.getLogger(__name__)

_LONGEST_FOLDER = 64
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def start_template() -> None:
    """Call it before any heavy import, so that the two processes load side by side."""
    # Without a safe path, a file in the working folder could pass for one of the modules.
    os.environ.update(_ONE_THREAD, PYTHONSAFEPATH="1")
    if sys.platform != "win32":
        multiprocessing.set_forkserver_preload(["trimwatch.service.work.template"])
        try:
            _make_socket_folder()
            multiprocessing.forkserver.ensure_running()
        except OSError as error:
            raise Failure(f"Cannot make a socket in the temporary folder: {error}.") from None


def _make_socket_folder() -> None:
    """A socket's whole path must fit in about 100 bytes, which a deep TMPDIR does not allow."""
    usual = tempfile.gettempdir()
    tempfile.tempdir = usual if len(os.fsencode(usual)) <= _LONGEST_FOLDER else "/tmp"
    multiprocessing.util.get_temp_dir()
    tempfile.tempdir = usual


def start_process(target: Callable[..., None], *arguments: Any) -> BaseProcess:
    """Windows cannot fork, and a cleaner of the temporary folder may remove the template's socket.

    The process then loads for itself, which takes seconds.
    """
    process: BaseProcess
    if sys.platform != "win32":
        forks = multiprocessing.get_context("forkserver")
        try:
            (process := forks.Process(target=target, args=arguments, daemon=True)).start()
            return process
        except FileNotFoundError:
            log.warning("The temporary folder was cleaned. Processes start slowly until a restart.")
    spawns = multiprocessing.get_context("spawn")
    (process := spawns.Process(target=target, args=arguments, daemon=True)).start()
    return process


def remove_template_socket() -> None:
    """For a process that ends without running its exit handlers."""
    shutil.rmtree(multiprocessing.util.get_temp_dir(), ignore_errors=True)
