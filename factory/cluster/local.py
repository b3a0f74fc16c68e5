"""Join the cluster in RAY_ADDRESS, or run a private one that stays on this machine."""

import logging
import os
import secrets
import signal
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from unittest.mock import patch
from urllib.parse import urlsplit

import psutil
import ray
import ray.data
from ray._private import ray_constants
from ray._private.node import Node
from ray._raylet import AuthenticationTokenLoader, Config

from factory.cluster.waiting import notices_of_waiting
from factory.errors import FactoryError

LOOPBACK_INTERFACE = "lo0" if sys.platform == "darwin" else "lo"

_PRIVATE_ENVIRONMENT = {
    # Despite its name this acts on Linux too: the node takes the loopback address and listens
    # there, where it would find its own address by a route to a public DNS server.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_USAGE_STATS_ENABLED": "0",
    # Given no token, Ray writes one into the user's home.
    "RAY_AUTH_MODE": "token",
    "RAY_AUTH_TOKEN": secrets.token_hex(32),
    "VLLM_NO_USAGE_STATS": "1",
    "VLLM_HOST_IP": "127.0.0.1",
    "GLOO_SOCKET_IFNAME": LOOPBACK_INTERFACE,
    "HF_HUB_DISABLE_TELEMETRY": "1",
}


@contextmanager
def ray_session() -> Iterator[None]:
    """Be connected to Ray inside the block. Only the outermost block connects and leaves."""
    address = os.environ.get("RAY_ADDRESS", "")
    with ExitStack() as stack:
        # Ray Data ends a job that gives it no output for 30 minutes. Our workers' results go by
        # mail, for days, and a wait for nodes is reported by `waiting`.
        context = ray.data.DataContext.get_current()
        stack.enter_context(patch.object(context, "execution_no_progress_timeout_s", -1))
        if ray.is_initialized():
            yield
            return
        _quieten_data()
        if address in ("", "local"):
            _start_private(stack)
        else:
            _join(address, stack)
            _free_abandoned_gpus()
            stack.enter_context(notices_of_waiting())
        if threading.current_thread() is threading.main_thread():
            # Ray's own handler prints a native stack trace before it exits.
            signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
        yield


def silence_console(logger: str) -> None:
    """Keep one of Ray's loggers off the terminal; its files under the session folder stay."""
    for handler in logging.getLogger(logger).handlers:
        if isinstance(handler, logging.StreamHandler):
            handler.setLevel(logging.CRITICAL)


def _quieten_data() -> None:
    silence_console("ray.data")
    context = ray.data.DataContext.get_current()
    context.enable_progress_bars = False
    context.print_on_execution_start = False


def _connect(address: str, **options: object) -> None:
    ray.init(address, logging_level=logging.CRITICAL, log_to_driver=False, **options)


def _join(address: str, stack: ExitStack) -> None:
    stack.callback(ray.shutdown)
    try:
        head = urlsplit(address if "://" in address else f"//{address}")
        if head.port:
            # Ray would retry for many minutes, and write a warning every few seconds.
            socket.create_connection((head.hostname, head.port), timeout=10).close()
        _connect(address)
    except (OSError, ValueError, ray.exceptions.RayError) as error:
        raise FactoryError(f"cannot join the Ray cluster at {address}: {error}") from error


def _free_abandoned_gpus() -> None:
    """Training starts no teacher, and would wait for ever behind that of a killed job."""
    actors = ray.util.list_named_actors(all_namespaces=True)
    if any(actor["namespace"] == "serve" for actor in actors):
        from factory.cluster.teacher_apps import remove_abandoned  # Serve is slow to import

        silence_console("ray.serve")
        remove_abandoned()


def _start_private(stack: ExitStack) -> None:
    stack.callback(_reread_environment)
    stack.callback(_forget_serve)
    stack.enter_context(patch.dict(os.environ, _PRIVATE_ENVIRONMENT))
    # This process read the variables when it imported Ray.
    _reread_environment()
    stack.enter_context(patch.object(ray_constants, "ENABLE_RAY_CLUSTER", False))
    earlier = set(psutil.Process().children())
    try:
        # Even with no dashboard and no usage statistics, Ray starts an API server whose one
        # module probes the cloud metadata addresses. No option turns it off.
        with patch.object(Node, "start_api_server"):
            _connect("local", include_dashboard=False, _skip_env_hook=True)
    finally:
        stack.callback(_stop, set(psutil.Process().children()) - earlier)


def _forget_serve() -> None:
    """Serve tells sessions apart by job id, which the next private cluster will repeat."""
    if context := sys.modules.get("ray.serve.context"):
        context._disconnect()


def _reread_environment() -> None:
    Config.initialize("")
    AuthenticationTokenLoader.instance().reset_cache()


def _stop(daemons: set[psutil.Process]) -> None:
    """Shut Ray down, then end the workers and their children, which it does not wait for."""
    family = set(daemons)
    for daemon in daemons:
        with suppress(psutil.NoSuchProcess):
            family.update(daemon.children(recursive=True))
    try:
        ray.shutdown()
    finally:
        for process in family:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        psutil.wait_procs(family, timeout=2)
