import json
import signal
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import psutil
import pytest


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder."""
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    return tmp_path / "work"


@pytest.fixture
def command_line(racksim_binary):
    def call(*words, status=0):
        done = subprocess.run([racksim_binary, *words], capture_output=True, timeout=120, check=False)
        assert done.returncode == status, done.stderr
        return (done.stderr if status else done.stdout).decode()

    return call


@pytest.fixture
def server():
    """A request every 20 ms to a server that takes 10 ms, so none waits."""
    return {
        "system": {"preset": "mi300x-node"},
        "deployments": {"d": {"model": {"service_time": "10 ms"}}},
        "workloads": {
            "w": {
                "arrivals": {"process": "constant", "rate": "50/s"},
                "requests": 2000,
                "slo": {"latency": {"p99": "50 ms"}},
            }
        },
    }


@pytest.fixture
def server_file(folder, server):
    (folder / "server.yaml").write_text(json.dumps(server, indent=1))
    return "server.yaml"


@pytest.fixture
def wait_for():
    def wait(condition):
        deadline = time.monotonic() + 60
        while not (found := condition()):
            assert time.monotonic() < deadline, "waited in vain"
            time.sleep(0.01)
        return found

    return wait


@pytest.fixture
def simulators(racksim_binary):
    """Lists the live simulators that descend from a process; by default, from this one."""

    def is_simulator(process):
        try:
            return process.exe() == str(racksim_binary) and "--output" in " ".join(process.cmdline())
        except psutil.Error:
            return False

    return lambda pid=None: list(filter(is_simulator, psutil.Process(pid).children(recursive=True)))


@pytest.fixture
def has_ended():
    def check(process):
        try:
            return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return check


@pytest.fixture
def interrupting(wait_for):
    """Presses Ctrl-C once a condition holds, and expects the block to end by it."""

    @contextmanager
    def block(condition):
        def press():
            try:
                wait_for(condition)
            finally:
                signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

        # A shell starts background jobs with the signal ignored.
        before = signal.signal(signal.SIGINT, signal.default_int_handler)
        with ThreadPoolExecutor() as pool:
            pressed = pool.submit(press)
            with pytest.raises(KeyboardInterrupt):
                yield
            pressed.result()
        signal.signal(signal.SIGINT, before)

    return block
