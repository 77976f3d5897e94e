"""racksim.tune, on queues whose best settings theory gives."""

import subprocess
import sys
import warnings

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy import stats

import racksim
from racksim import plot
from racksim._tune.limits import limits_of
from racksim._tune.space import read_space
from racksim._tune.trial import Trial

pytestmark = pytest.mark.filterwarnings("ignore::racksim.RacksimWarning")

ADMISSION = "deployments.d.admission"
LIMIT = f"{ADMISSION}.max_queue"
RATE = "workloads.w.arrivals.rate"
SERVICE = "deployments.d.model.service_time"
QUICK = {"replications": 1, "finalists": 2, "confirmations": 2}
SHORT = {"workloads.w.requests": 300}
SLO_S = 0.083

QUEUE = {
    "system": {"preset": "mi300x-node"},
    "deployments": {
        "d": {
            "model": {"service_time": {"dist": "exponential", "mean": "10 ms"}},
            "admission": {"policy": "queue_limit", "max_queue": 10},
        }
    },
    "workloads": {
        "w": {
            "arrivals": {"process": "poisson", "rate": "120/s"},
            "requests": 20000,
            "slo": {"latency": {"p99": f"{SLO_S} s"}, "max_rejected": "60%"},
        }
    },
}


def theory(max_queue):
    """M/M/1/K's goodput, and the share of the admitted in time. One that finds n takes n + 1 services."""
    found = 1.2 ** np.arange(max_queue + 2)
    admitted = (found / found.sum())[:-1]
    in_time = admitted @ stats.gamma.cdf(SLO_S, np.arange(1, max_queue + 2), scale=0.01)
    return 120 * in_time, in_time / admitted.sum()


def drawn(ax, label):
    (line,) = [each for each in ax.lines if each.get_label() == label]
    return line.get_xydata()


@pytest.fixture(scope="module")
def tuned():
    return racksim.tune(QUEUE, space={LIMIT: (1, 6)}, replications=2, confirmations=4)


def test_finds_the_best_limit_of_an_m_m_1_k_queue(tuned):
    goodputs, in_time = np.transpose([theory(limit) for limit in range(1, 7)])
    assert goodputs.argmax() + 1 > 2, "without the SLO another limit would win"
    assert list(tuned.trials.meets_slo) == list(in_time >= 0.99) == [True, True, False, False, False, False]
    assert tuned.best == {LIMIT: 2}
    assert tuned.nearest_miss is None
    np.testing.assert_allclose(tuned.trials.score, goodputs, rtol=0.03)
    assert tuned.winner.score.low < goodputs[1] < tuned.winner.score.high
    assert not tuned.baseline.meets_slo
    assert tuned.gain.mean == pytest.approx(goodputs[1] - theory(10)[0], rel=0.1)


def test_the_winners_figures_are_of_seeds_that_the_search_never_saw(tuned):
    def goodputs(seeds):
        runs = [racksim.run(QUEUE, tuned.best, seed=seed) for seed in seeds]
        return [each.summary["workloads"]["w"]["goodput_per_s"] for each in runs]

    assert (tuned.search_seeds, tuned.fresh_seeds) == (range(1, 3), range(3, 7))
    fresh = goodputs(range(3, 7))
    expected = (np.mean(fresh), *stats.ttest_1samp(fresh, 0).confidence_interval())
    assert tuned.winner.score == pytest.approx(expected)
    (row,) = tuned.trials.query("winner").itertuples()
    assert (row.fresh_score, row.fresh_score_low, row.fresh_score_high) == pytest.approx(expected)
    assert row.score == pytest.approx(np.mean(goodputs(range(1, 3))))


def test_a_score_that_was_luck_does_not_win(server):
    def lucky(result):
        rate = result.summary["workloads"]["w"]["offered_per_s"]
        return 1000 if result.seed == 7 and rate < 30 else rate

    found = racksim.tune(server, SHORT, space={RATE: ["20/s", "40/s"]}, maximise=lucky, seed=7, **QUICK)
    assert list(found.trials.score) == pytest.approx([1000, 40])
    assert (found.best, found.objective) == ({RATE: "40/s"}, "lucky")
    assert found.winner.score.mean == pytest.approx(40)


def test_when_a_finalist_misses_on_fresh_seeds_the_next_best_is_confirmed():
    def p99(seed):
        run = racksim.run(QUEUE, SHORT | {LIMIT: 4}, seed=seed)
        return run.summary["workloads"]["w"]["latency_s"]["p99"]

    seed = next(seed for seed in range(1, 20) if p99(seed) < 0.95 * p99(seed + 1))
    slo = {"workloads.w.slo.latency.p99": f"{1.01 * p99(seed)} s", "seed": seed}
    found = racksim.tune(QUEUE, SHORT | slo, space={LIMIT: [1, 4]}, **QUICK | {"finalists": 1})
    assert found.trials.score.idxmax() == 1
    assert list(found.trials.meets_slo) == list(found.trials.finalist) == [True, True]
    assert list(found.trials.confirmed) == [True, False]
    assert found.best == {LIMIT: 1}
    assert drawn(plot.tuning(found).axes[0], "met them, but not on fresh seeds")[:, 0] == [1]


def test_the_sampler_is_drawn_to_the_edge_of_the_slo(server):
    # None waits, so the latency is the service time. Only a twentieth of the range is within 50 ms.
    found = racksim.tune(
        server,
        SHORT | {RATE: "0.5/s"},
        space={SERVICE: ("1 ms", "1 s")},
        maximise="workloads.w.latency_s.mean",
        **QUICK,
    )
    times_ms = found.trials[SERVICE].str.removesuffix(" ms").astype(float)
    assert times_ms.nunique() == 40
    assert list(found.trials.slo_ratio) == pytest.approx(list(times_ms / 50))
    assert times_ms[12:].median() < 150
    assert 0.04 < found.winner.score.mean <= 0.05


def test_the_result_follows_from_the_seed_whatever_the_jobs():
    def trials(**options):
        space = {LIMIT: (1, 40, "log"), RATE: ("20/s", "150/s")}
        return racksim.tune(QUEUE, SHORT, space=space, trials=18, **QUICK, **options).trials

    one = trials(seed=5, jobs=1)
    pd.testing.assert_frame_equal(one, trials(seed=5, jobs=4))
    assert list(one[RATE]) != list(trials(seed=6)[RATE])


def test_whole_maps_are_choices_and_refusals_are_counted():
    policies = ["none", {"policy": "queue_limit", "max_queue": 1}, {"policy": "queue_limit", "max_queue": 0}]
    with pytest.warns(racksim.RacksimWarning, match="refused 1 of 3 settings.*out of range"):
        found = racksim.tune(QUEUE, {"workloads.w.requests": 2000}, space={ADMISSION: policies}, **QUICK)
    assert found.best == {ADMISSION: policies[1]}
    assert list(found.trials.binding) == ["w.overloaded", "w.latency.p99", ""]
    assert [bool(each) for each in found.trials.error] == [False, False, True]
    assert f"1 x {LIMIT}: '0' is out of range" in str(found)
    ax = plot.tuning(found).axes[0]
    assert [drawn(ax, label)[0, 0] for label in ("overloaded", "best", "no score")] == [0, 1, 2]


def test_with_no_winner_the_nearest_miss_is_shown(server_file):
    with pytest.warns(racksim.RacksimWarning, match="No setting that was tried meets every SLO"):
        found = racksim.tune(
            server_file, {RATE: "10/s"}, space={SERVICE: ["0.2 s", "60 ms", "80 ms"]}, **QUICK
        )
    assert found.best is found.winner is found.gain is None
    assert not found.trials.winner.any()
    nearest = found.nearest_miss
    assert (nearest.settings, nearest.binding) == ({SERVICE: "60 ms"}, "w.latency.p99")
    assert nearest.slo_ratio == pytest.approx(1.2)
    assert "the nearest miss" in str(found)
    assert plot.tuning(found).axes[0].get_title("left") == "No setting that was tried meets every SLO"


def test_every_workload_counts_and_every_slo_binds(server):
    server["deployments"]["e"] = {"model": {"service_time": "1 ms"}}
    server["workloads"]["w"] |= {"target": "d", "requests": 300}
    server["workloads"]["v"] = server["workloads"]["w"] | {"target": "e"}
    found = racksim.tune(server, space={"workloads.v.arrivals.rate": ["100/s", "800/s", "1100/s"]}, **QUICK)
    assert found.winner.score.mean == pytest.approx(50 + 800, rel=0.01)
    assert found.trials.binding[2] == "v.overloaded"


def test_a_space_that_is_worse_than_the_scenario_says_so(server):
    with pytest.warns(racksim.RacksimWarning, match="as it is meets the SLOs and beats every finalist"):
        found = racksim.tune(server, SHORT, space={RATE: ["10/s", "20/s"]}, **QUICK)
    assert found.gain.mean == pytest.approx(20 - 50)


@pytest.mark.parametrize(("times_ms", "marginal"), [((39, 41, 43), False), ((40, 42, 44), True)])
def test_a_setting_is_marginal_if_one_more_run_may_miss(server, times_ms, marginal):
    # One more run lies within t s sqrt(1 + 1/n) = 4.303 x 2 x 1.155 = 9.9 ms of the mean.
    changes = SHORT | {RATE: "10/s", "workloads.w.slo.latency.p99": "51 ms"}
    runs = [racksim.run(server, changes | {SERVICE: f"{each} ms"}).summary for each in times_ms]
    assert Trial({}, summaries=runs).marginal == marginal


@pytest.mark.parametrize(("rates", "marginal"), [((104, 105, 106), False), ((106, 108, 110), True)])
def test_a_setting_is_marginal_if_one_more_run_may_reject_too_many(server, rates, marginal):
    # It serves 100/s, and may lose 10.9%. One more run loses up to 4.8% + 4.5%, or 7.4% + 8.5%.
    changes = {
        SERVICE: "10 ms",
        ADMISSION: {"policy": "queue_limit", "max_queue": 4},
        "workloads.w.requests": 5000,
        "workloads.w.slo": {"latency": {"p99": "1 s"}, "max_rejected": "10%"},
    }
    runs = [racksim.run(server, changes | {RATE: f"{each}/s"}).summary for each in rates]
    assert runs[1]["workloads"]["w"]["slo"][0]["loss_ratio"] == pytest.approx(
        (1 - 100 / rates[1]) / 0.109, rel=0.01
    )
    trial = Trial({}, summaries=runs)
    assert trial.meets_slo
    assert (trial.marginal, trial.at_risk) == (marginal, "w.lost" * marginal)


def test_a_miss_is_graded_even_where_the_percentile_is_unbounded():
    def miss(changes):
        (limit,) = limits_of(racksim.run(QUEUE, {"workloads.w.requests": 2000} | changes).summary)
        return limit.miss

    strict, none = {"workloads.w.slo.max_rejected": 0}, {ADMISSION: "none"}
    assert 0 == miss({LIMIT: 1}) < miss({LIMIT: 10}) < miss({LIMIT: 20}) < 1
    # With K = 2 the share that is refused is 1.44 / (1 + 1.2 + 1.44).
    assert miss(strict | {LIMIT: 1}) == pytest.approx(1 + 1.44 / 3.64, abs=0.04)
    assert miss(none | {RATE: "400/s"}) == pytest.approx(1 + 300 / 400, abs=0.04)


@pytest.mark.parametrize(
    ("given", "number", "value"),
    [
        ((1, 9), 4, 4),
        ((0.0, 1), 0.123456, 0.123),
        ((1000.1, 1000.2), 1000.123456, 1000.123),
        (("50 ms", "2 s", "log"), 1234.5, "1230 ms"),
        (("10%", 0.9), 90, "90%"),
        (("1.2345/s", "9/s"), 1.2345, "1.2345/s"),
        (["1 s", "20 ms", "0.3 s"], 1, "0.3 s"),
        (np.array([8, 2, 4]), 0, 2),
    ],
)
def test_a_draw_becomes_a_short_value_within_its_range(given, number, value):
    found = read_space({"a": given})["a"].value_at(number)
    assert (found, type(found)) == (value, type(value))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"space": {f"{ADMISSION}.max_queu": (1, 99)}}, "did you mean 'max_queue'"),
        ({"space": {ADMISSION: ["none", {"policy": "codel", "targt": "1 s"}]}}, "did you mean 'target'"),
        ({"space": {"deployments.e.replicas": [1, 2]}}, "refuses all 2 settings.*deployments.e"),
        ({"space": {RATE: ("1 ms", "9 ms")}, "trials": 5000}, "refuses all 48 settings.*not a rate"),
        ({"space": {}}, "is empty"),
        ({"space": {LIMIT: 3}}, "give a list of choices"),
        ({"space": {LIMIT: []}}, "give a list of choices"),
        ({"space": {LIMIT: [1, 1]}}, "given twice"),
        ({"space": {LIMIT: (1, 2, 3)}}, "a tuple is a range"),
        ({"space": {LIMIT: ("none", "codel")}}, "choices go in a list"),
        ({"space": {LIMIT: ("1 s", "2 GB")}}, "of one kind"),
        ({"space": {LIMIT: ("2 s", "50 ms")}}, "must be below"),
        ({"space": {LIMIT: (0, 9, "log")}}, "must start above 0"),
        ({"space": {"seed": (1, 9)}}, "cannot be tuned"),
        ({"space": {LIMIT: [1], ADMISSION: ["none"]}}, "would overwrite"),
        ({"maximise": "workloads.x.goodput_per_s"}, "no 'x' there; it has: w"),
        ({"maximise": "workloads.w.latency_s"}, "not a number; it holds mean"),
        ({"maximise": "workloads.w.output_tokens_per_s"}, "no finite value"),
        ({"maximise": lambda result: "high"}, "is a str, not a number"),
        ({"trials": 0}, "trials: must be a whole number of at least 1"),
        ({"confirmations": 1}, "confirmations: must be a whole number of at least 2"),
        ({"overrides": {"workloads.w.request": 5}}, "did you mean 'requests'"),
    ],
)
def test_bad_input_is_refused(options, message):
    usual = {"overrides": SHORT | {RATE: "10/s"}, "space": {LIMIT: [1, 2]}}
    with pytest.raises(racksim.InputError, match=message):
        racksim.tune(QUEUE, **usual | QUICK | options)


def test_optuna_is_needed_only_by_a_call():
    script = """
import sys
sys.modules["optuna"] = sys.modules["scipy"] = None
from racksim import *
from racksim import plot
try:
    tune("any.yaml", space={"a": [1]})
except InstallationError as error:
    print(error)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert done.stdout == "tune needs optuna and scipy; install the extra: racksim[tune]\n"


def test_it_prints_nothing_but_the_bar_that_is_asked_for(server, capfd, monkeypatch):
    monkeypatch.setattr("racksim._progress._DELAY_S", 0)
    options = {"space": {RATE: ("60/s", "90/s")}, "trials": 2, **QUICK}
    with warnings.catch_warnings(action="error"):
        racksim.tune(server, SHORT, progress=False, **options)
    assert capfd.readouterr() == ("", "")
    racksim.tune(server, SHORT, progress=True, **options)
    assert "tune: " in capfd.readouterr().err


def test_ctrl_c_ends_every_simulator(server, simulators, interrupting):
    with interrupting(lambda: len(simulators()) == 2):
        racksim.tune(server, {"workloads.w.requests": 100_000_000}, space={RATE: ["60/s", "70/s"]}, jobs=2)
    assert not simulators()


def test_the_display_gives_the_answer_beside_the_baseline(tuned):
    rows = {line.split()[0]: line.split()[1:] for line in str(tuned).splitlines() if line}
    assert rows[LIMIT] == ["2"]
    assert float(rows["best"][0]) == pytest.approx(tuned.winner.score.mean, abs=0.05)
    assert "MISSED" in rows["as"]
    assert "really better" in tuned._repr_html_()


def test_the_plot_has_every_trial_the_winner_and_the_baseline(tuned):
    (ax,) = plot.tuning(tuned).axes
    points = tuned.trials[[LIMIT, "score"]].to_numpy()
    np.testing.assert_allclose(drawn(ax, "meets every SLO"), points[:2])
    np.testing.assert_allclose(drawn(ax, "misses an SLO"), points[2:])
    np.testing.assert_allclose(drawn(ax, "best"), [[2, tuned.winner.score.mean]])
    assert drawn(ax, "baseline")[0, 1] == tuned.baseline.score.mean
    assert drawn(plot.tuning(tuned, x="trial").axes[0], "best")[0, 0] == 1


def test_the_plot_has_a_panel_for_each_path_unless_one_is_chosen(server):
    found = racksim.tune(
        server, SHORT, space={RATE: ["60/s"], SERVICE: ("1 ms", "9 ms", "log")}, trials=2, **QUICK
    )
    assert [each.get_xlabel() for each in plot.tuning(found).axes] == [RATE, f"{SERVICE} (ms), log scale"]
    ax = Figure().add_subplot()
    assert plot.tuning(found, x="rate", ax=ax).axes[0].get_xlabel() == RATE
    with pytest.raises(plot.PlotError, match="holds one panel"):
        plot.tuning(found, ax=ax)
    with pytest.raises(plot.PlotError, match="no path 'rat'"):
        plot.tuning(found, x="rat")
    with pytest.raises(plot.PlotError, match="not a Result"):
        plot.tuning(racksim.run(server))
