"""Sweeps that are interrupted, or run in shards."""

import signal
import subprocess
import time

import pytest

GRID = """
system: h100-node
deployments:
  d: {model: {service_time: {dist: exponential, mean: 10 ms}}}
workloads:
  w: {arrivals: {process: poisson, rate: 50/s}, requests: 2000}
sweep:
  deployments.d.replicas: [9, 1, 2]
  replications: 2
"""
LONG = ("--set", "workloads.w.requests=600000")


@pytest.fixture
def grid(cli):
    return cli.write("s.yaml", GRID)


def content(cli, name):
    return (cli.folder / name).read_bytes()


def run_shards(cli, grid, count, *options):
    for number in range(1, count + 1):
        cli("sweep", grid, "--shard", f"{number}/{count}", "-o", f"{number}.h5", *options)
    return [f"{number}.h5" for number in range(1, count + 1)]


def interrupted(cli, grid, how=signal.SIGKILL):
    """The journal of a sweep that was stopped after at least one point had been simulated."""
    journal = cli.folder / "out.h5.journal"
    with subprocess.Popen(
        [cli.binary, "sweep", grid, *LONG, "-j", "1", "-o", "out.h5"], cwd=cli.folder
    ) as process:
        while process.poll() is None and not (journal.exists() and b'"result"' in journal.read_bytes()):
            time.sleep(0.002)
        time.sleep(0.01)
        process.send_signal(how)
    assert not (cli.folder / "out.h5").exists()
    return journal


@pytest.mark.parametrize("count", [1, 4, 7])
def test_shards_merge_into_the_bytes_of_the_whole(cli, grid, count):
    whole = cli("sweep", grid, "-o", "whole.h5").stdout
    assert cli("merge", *reversed(run_shards(cli, grid, count)), "-o", "all.h5").stdout == whole
    assert content(cli, "all.h5") == content(cli, "whole.h5")


def test_a_shard_keeps_the_numbers_of_its_points(cli, grid):
    assert [point["point"] for point in cli.json("sweep", grid, "--shard", "2/4")["points"]] == [1, 5]


def test_only_every_shard_of_one_sweep_merges(cli, grid):
    run_shards(cli, grid, 2)
    cli("sweep", grid, "--shard", "2/2", "--seed", 2, "-o", "other.h5")
    assert "shard 2/2 is missing" in cli("merge", "1.h5", status=2).stderr
    assert "is shard 1, as 1.h5 is" in cli("merge", "1.h5", "1.h5", status=2).stderr
    assert "not of the same sweep" in cli("merge", "1.h5", "other.h5", status=2).stderr


@pytest.mark.parametrize("shard", ["0/2", "3/2", "2", "1/2x", "-1/2"])
def test_a_shard_that_is_not_one_is_refused(cli, grid, shard):
    assert "is not I/N" in cli("sweep", grid, f"--shard={shard}", status=2).stderr


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_resumed_sweep_equals_one_that_was_never_stopped(cli, grid, how):
    journal = interrupted(cli, grid, how)
    with journal.open("a") as file:
        file.write('{"json": {"poi')
    cli("sweep", grid, *LONG, "-o", "out.h5", "--resume")
    cli("sweep", grid, *LONG, "-o", "whole.h5")
    assert content(cli, "out.h5") == content(cli, "whole.h5")
    assert not journal.exists()


def test_a_finished_point_is_not_run_again(cli, grid):
    journal = interrupted(cli, grid)
    journal.write_text(journal.read_text().replace('"completed":600000', '"completed":7', 1))
    points = cli.json("sweep", grid, *LONG, "-o", "out.h5", "--resume")["points"]
    assert points[2]["result"]["workloads"]["w"]["completed"] == 7


def test_a_journal_is_neither_overwritten_nor_used_for_another_sweep(cli, grid):
    journal = interrupted(cli, grid)
    kept = journal.read_bytes()
    assert "add --resume" in cli("sweep", grid, *LONG, "-o", "out.h5", status=2).stderr
    assert "not of this sweep" in cli("sweep", grid, "-o", "out.h5", "--resume", status=2).stderr
    assert journal.read_bytes() == kept
