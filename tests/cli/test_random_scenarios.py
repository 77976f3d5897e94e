"""What must hold for any scenario. `--seeds 1000..3000` tries others than the usual ones."""

import io
import json
import math
import re

import h5py
import numpy as np
import pytest

from random_scenarios import write_scenario

OUTCOMES = ["completed", "rejected", "timed_out", "failed", "unfinished"]
CAUSES = ["queue", "host", "compute", "memory", "fabric", "congestion", "interference", "kv_cache"]
CAUSES += ["throttle", "fault", "retry"]
SHARES = {
    "links": ["utilisation", "stalled"],
    "devices": ["occupancy", "throttled", "kv_share"],
    "hosts": ["utilisation"],
    "deployments": ["kv_share", "fullest_kv_share"],
    "wiring": ["utilisation"],
}
ROUNDING = 1e-9
# An interval depends on the order in which gaps are counted, and rounding ranks parts that are equally busy.
DEPENDS_ON_THE_PATH = re.compile(r"/events|.*/itl_s/ci95|/busiest_.*/name")


def pytest_generate_tests(metafunc):
    first, last = map(int, metafunc.config.getoption("seeds").split(".."))
    step = 10 if "threads" in metafunc.function.__name__ else 1  # Those tests take many runs.
    metafunc.parametrize("seed", range(first, last + 1, step))


class Run:
    def __init__(self, cli, scenario, *options):
        self.summary = cli.json("run", scenario, *options, "-o", "run.h5")
        self._file = h5py.File(io.BytesIO((cli.folder / "run.h5").read_bytes()))
        self.scenario = self._file["scenario"][()].decode()
        self.requests = self.table("requests")

    def table(self, name):
        return {column: values[()] for column, values in self._file[name].items()}

    def column(self, table, name):
        return self._file[table][name][()]


def holds_tokens_up(run):
    """Gaps are timed at the replica, so they miss what holds up the first or last token on the host link."""
    return "output_bytes" in run.scenario or "host0" in run.scenario


def check_each_request_ends_once_and_its_causes_sum_to_its_latency(run):
    rows = run.requests
    assert rows["id"].tolist() == list(range(len(rows["id"])))
    causes = np.array([rows[f"{cause}_s"] for cause in CAUSES])
    completed = rows["outcome"] == b"completed"
    assert (causes >= 0).all()
    np.testing.assert_allclose(causes.sum(axis=0)[completed], rows["latency_s"][completed], rtol=ROUNDING)
    assert (np.isfinite(rows["latency_s"]) == completed).all()
    assert ((rows["reason"] == b"") == completed).all()
    assert (rows["arrival_s"] + causes.sum(axis=0) <= run.summary["simulated_s"] + ROUNDING).all()
    assert not (rows["ttft_s"] > rows["latency_s"]).any()
    if not holds_tokens_up(run):
        assert not (rows["max_itl_s"] > rows["latency_s"] - rows["ttft_s"] + 1e-6).any()
        assert not (rows["max_itl_s"] < rows["tpot_s"] - 1e-6).any()


def check_the_summary_is_that_of_the_rows(run):
    rows = run.requests
    for name, workload in run.summary["workloads"].items():
        own = (rows["workload"] == name.encode()) & (rows["warmup"] == 0)
        counts = [(rows["outcome"][own] == outcome.encode()).sum() for outcome in OUTCOMES]
        assert [workload[outcome] for outcome in OUTCOMES] == counts
        assert workload["offered"] == sum(counts) == own.sum()
        for metric in ("latency_s", "ttft_s", "tpot_s"):
            times = rows[metric][own & np.isfinite(rows[metric])]
            expected = [times.mean(), *np.percentile(times, [50, 99, 100])] if len(times) else [None] * 4
            assert [workload[metric][key] for key in ("mean", "p50", "p99", "max")] == pytest.approx(expected)
        if (longest := workload["itl_s"]["max"]) is not None:
            # A row's gap is kept between its TPOT and its latency less its TTFT, which the link can move.
            gaps = rows["max_itl_s"][own]
            assert not ((gaps > rows["tpot_s"][own]) & (gaps > longest + ROUNDING)).any()
            if not holds_tokens_up(run):
                assert longest == pytest.approx(np.nanmax(gaps), rel=1e-3, abs=1e-5)


def check_nothing_is_used_beyond_its_capacity(run):
    for table, columns in SHARES.items():
        for name in columns:
            shares = run.column(table, name)
            assert not ((shares < -ROUNDING) | (shares > 1 + ROUNDING)).any(), f"{table}.{name}"
    for deployment in run.summary["deployments"].values():
        assert 0 <= (deployment["utilisation"] or 0) <= 1 + ROUNDING
        assert 0 <= (deployment["peak_kv_share"] or 0) <= 1


def check_energy_adds_up(run):
    if power := run.summary["power"]:
        assert sum(power["mean_w_by_part"].values()) == pytest.approx(power["mean_w"])
        assert power["mean_w"] <= power["peak_w"] * (1 + ROUNDING)


def figures(summary, path=""):
    """Every value by its path, so that a failure names the one that differs."""
    if not isinstance(summary, dict | list):
        return {path: summary}
    items = summary.items() if isinstance(summary, dict) else enumerate(summary)
    return {inner: value for key, item in items for inner, value in figures(item, f"{path}/{key}").items()}


def check_shortcuts_change_no_time(fast, slow):
    for table in ("requests", "flows", "faults"):
        plain = slow.table(table)
        for name, values in fast.table(table).items():
            np.testing.assert_array_equal(values, plain[name], err_msg=f"{table}.{name}")
    found, expected = figures(fast.summary), figures(slow.summary)
    for path in found.keys() | expected.keys():
        if not DEPENDS_ON_THE_PATH.match(path):
            # Links count a run of steps at once, which moves their use a little where a link flaps.
            tolerance = 1e-3 if path.startswith("/busiest_links") else 1e-6
            value = expected[path]
            assert found[path] == (
                pytest.approx(value, rel=tolerance) if isinstance(value, float) else value
            ), path


def check_the_future_changes_nothing_before_it(run, changed, moment):
    rows = run.requests
    ended = np.flatnonzero(rows["arrival_s"] + sum(rows[f"{cause}_s"] for cause in CAUSES) < moment - 1e-6)
    ended = ended[rows["outcome"][ended] != b"unfinished"]
    for name, values in rows.items():
        np.testing.assert_array_equal(values[ended], changed.requests[name][ended], err_msg=name)


def test_a_random_scenario_keeps_the_invariants_on_every_path(cli, seed):
    scenario = write_scenario(seed, cli.folder)
    run = Run(cli, scenario, "--audit")
    check_each_request_ends_once_and_its_causes_sum_to_its_latency(run)
    check_the_summary_is_that_of_the_rows(run)
    check_nothing_is_used_beyond_its_capacity(run)
    check_energy_adds_up(run)
    check_shortcuts_change_no_time(run, Run(cli, scenario, "--audit", "--no-shortcuts"))
    # Without the audit and the tables, and from the scenario that the file stores.
    assert cli.json("run", cli.write("stored.yaml", run.scenario)) == run.summary
    moment = math.ceil(np.median(run.requests["arrival_s"]) * 1000 + 50) / 1000
    later = {"kind": "straggler", "node": "gpu", "factor": 0.5, "at": f"{moment} s"}
    changed = Run(cli, scenario, "--set", f"faults.later={json.dumps(later)}")
    check_the_future_changes_nothing_before_it(run, changed, moment)


@pytest.mark.parametrize(
    "command",
    [
        ["sweep", "--requests", "--set", "sweep.replications=4", "--vary", "run.heat=[cold, settled]"],
        ["explain", "--set", "run.warmup=0 s"],
    ],
    ids=lambda command: command[0],
)
def test_a_study_gives_the_same_bytes_on_1_2_and_8_threads(cli, seed, command):
    scenario = write_scenario(seed, cli.folder)
    outputs = set()
    for threads in (1, 2, 8):
        done = cli(command[0], scenario, *command[1:], "-j", threads, "--json", "-o", "out.h5")
        outputs.add((done.stdout, done.stderr, (cli.folder / "out.h5").read_bytes()))
    assert len(outputs) == 1
