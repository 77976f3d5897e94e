"""The simulator as a child process: its progress, its failures, and stopping it."""

import subprocess
import sys
from pathlib import Path

import psutil
import pytest

import racksim

REQUESTS = "workloads.w.requests"
# Hours of work, so that a test which ends has stopped it.
ENDLESS = {
    "workloads.w.arrivals.rate": "50000/s",
    "deployments.d.model.service_time": "10 us",
    REQUESTS: 10**11,
}

pytestmark = pytest.mark.usefixtures("folder")


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    def use(script):
        file = tmp_path / "stand-in"
        file.write_text(script)
        file.chmod(0o755)
        monkeypatch.setenv("RACKSIM_BINARY", str(file))

    return use


@pytest.mark.parametrize(
    ("script", "error", "message"),
    [
        ("echo progress: 0.5 >&2; echo 'has a bug' >&2; exit 4", racksim.InternalError, "^has a bug$"),
        ("ulimit -c 0; kill -SEGV $$", racksim.InternalError, "crashed with signal 11"),
        ("kill -KILL $$", racksim.ResourceError, "may be out of memory"),
        (
            "echo 'GLIBC_9 not found' >&2; exit 1",
            racksim.InstallationError,
            "cannot start: GLIBC_9 not found",
        ),
    ],
)
def test_each_way_of_failing_has_its_exception(server, stand_in, script, error, message):
    stand_in(f"#!/bin/sh\n{script}\n")
    with pytest.raises(error, match=message):
        racksim.run(server, progress=True)


def test_an_output_that_cannot_be_written_is_a_resource_error(server):
    with pytest.raises(racksim.ResourceError, match=r"nowhere/out\.h5"):
        racksim.run(server, output="nowhere/out.h5")


def test_a_binary_that_is_missing_or_of_another_machine_says_what_to_do(server, stand_in, monkeypatch):
    stand_in("not a program")
    with pytest.raises(racksim.InstallationError, match=r"(?s)cannot start.*from its source"):
        racksim.run(server)
    monkeypatch.setenv("RACKSIM_BINARY", "missing")
    with pytest.raises(racksim.InstallationError, match="correct or unset RACKSIM_BINARY"):
        racksim.run(server)


@pytest.mark.parametrize(
    ("progress", "delay_s", "shown"),
    [(True, 0, True), (True, 600, False), (False, 0, False), (None, 0, False)],
)
def test_a_bar_shows_only_if_wanted_and_the_run_is_slow(
    server, capsys, monkeypatch, progress, delay_s, shown
):
    monkeypatch.setattr("racksim._progress._DELAY_S", delay_s)
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
    racksim.sweep(server, replications=2, progress=progress)
    drawn = capsys.readouterr().err
    assert ("sweep:" in drawn) == shown
    assert drawn.rstrip("\r").rpartition("\r")[2].strip() == ""  # Erased.


def test_ctrl_c_stops_the_simulator_and_keeps_finished_points(server, simulators, interrupting):
    journal = Path("out.h5.journal")
    cases = {"quick": {}, "endless": ENDLESS}
    with interrupting(lambda: journal.exists() and journal.read_text().count("\n") == 2):
        racksim.sweep(server, cases=cases, jobs=1, output="out.h5")
    assert simulators() == []
    with pytest.raises(racksim.InputError, match="unfinished sweep"):
        racksim.sweep(server, cases=cases, output="out.h5")


def test_a_resumed_sweep_equals_one_that_was_never_stopped(server, interrupting):
    journal = Path("out.h5.journal")
    vary = {REQUESTS: [2000, 1_500_000]}
    with interrupting(lambda: journal.exists() and journal.read_text().count("\n") == 2):
        racksim.sweep(server, vary=vary, jobs=1, output="out.h5")
    racksim.sweep(server, vary=vary, output="out.h5", resume=True)
    racksim.sweep(server, vary=vary, output="whole.h5")
    assert Path("out.h5").read_bytes() == Path("whole.h5").read_bytes()


def test_the_simulator_dies_with_a_killed_python(
    server, simulators, wait_for, has_ended, tmp_path, monkeypatch
):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    script = (
        f"import racksim; racksim.sweep({server!r}, {ENDLESS!r}, replications=2, jobs=1, output='out.h5')"
    )
    with subprocess.Popen([sys.executable, "-c", script]) as python:
        try:
            wait_for(Path("out.h5.journal").exists)
            wait_for(lambda: len(psutil.Process(python.pid).children()) == 2)  # The simulator and its guard.
            (simulator,) = simulators(python.pid)
        finally:
            python.kill()
    try:
        wait_for(lambda: has_ended(simulator))
    finally:
        if not has_ended(simulator):
            simulator.kill()
