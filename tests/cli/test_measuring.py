"""Under default settings a short run gives the answer of a long one."""

import csv
import io
import json
import statistics

import pytest


def poisson(rate):
    return {"process": "poisson", "rate": f"{rate}/s"}


def lognormal(median, sigma, most):
    return {"dist": "lognormal", "median": median, "sigma": sigma, "max": most}


def server(service="10 ms", deployment=(), **workload):
    return {
        "system": {"preset": "h100-node"},
        "deployments": {"d": {"model": {"service_time": service}, **dict(deployment)}},
        "workloads": {"w": {"target": "d", "requests": 200} | workload},
    }


def chat(deployment=(), **workload):
    model = {"model": "llama-3.1-70b", "precision": "fp8", "parallel": {"tensor": 8}}
    lengths = {"input_tokens": 1000, "output_tokens": 200}
    return server(**lengths | workload) | {"deployments": {"d": model | dict(deployment)}}


EXPONENTIAL = {"dist": "exponential", "mean": "10 ms"}
WHOLE = ["--set", "run.measure=whole"]


class Runner:
    def __init__(self, cli):
        self.cli = cli

    def file(self, scenario):
        return self.cli.write("s.yaml", json.dumps(scenario))

    def __call__(self, scenario, *words, command="run"):
        return self.cli.json(command, self.file(scenario), *words)

    def workload(self, scenario, *words):
        return self(scenario, *words)["workloads"]["w"]

    def table(self, scenario, name, *words):
        self(scenario, *words, "-o", "r.h5")
        return list(csv.DictReader(io.StringIO(self.cli("export", "r.h5", "--table", name).stdout)))


@pytest.fixture
def run(cli):
    return Runner(cli)


def settled(run, scenario, requests, warmup="300 s"):
    """By the plain method: so long a run from empty that its start and its drain do not count."""
    return run(scenario, *WHOLE, "--set", f"workloads.w.requests={requests}", "--set", f"run.warmup={warmup}")


def test_a_run_shorter_than_two_answers_gives_the_settled_figures(run):
    scenario = chat(arrivals=poisson(2), requests=150, output_tokens=lognormal(3000, 0.5, 16000))
    long = settled(run, scenario, 30_000)
    shorts = [run(scenario, "--seed", seed) for seed in range(12)]
    for figure in (
        lambda result: result["workloads"]["w"]["tpot_s"]["p50"],
        lambda result: result["workloads"]["w"]["output_tokens_per_s"],
        lambda result: result["power"]["joules_per_token"],
        lambda result: result["deployments"]["d"]["mean_batch"],
    ):
        assert statistics.mean(map(figure, shorts)) == pytest.approx(figure(long), rel=0.08)
    assert all(short["lead_in_s"] > long["workloads"]["w"]["latency_s"]["p99"] for short in shorts)
    assert all(short["workloads"]["w"]["offered"] == 150 and not short["warnings"] for short in shorts)


def test_the_intervals_of_short_runs_hold_the_settled_median(run):
    rack = chat({"replicas": 18, "parallel": {"tensor": 4}}, arrivals=poisson(250), requests=10_000)
    rack["system"] = {"preset": "helios"}
    rack["workloads"]["w"]["input_tokens"] = lognormal(1000, 0.8, 100_000)
    truth = settled(run, rack, 1_000_000, "600 s")["workloads"]["w"]["tpot_s"]["p50"]
    found = [run.workload(rack, "--seed", seed)["tpot_s"]["ci95"]["p50"] for seed in range(2, 32)]
    assert sum(low <= truth <= high for low, high in found) >= 26
    assert statistics.median(high - low for low, high in found) < 0.25 * truth


def test_the_first_and_last_requests_meet_the_same_system_as_the_others(run):
    rows = run.table(chat(arrivals={"process": "constant", "rate": "15/s"}, requests=300), "requests")
    latencies = [float(row["latency_s"]) for row in rows]
    assert len(rows) == 300
    assert float(rows[0]["arrival_s"]) == 0
    assert max(latencies) == pytest.approx(min(latencies), rel=0.02)


def test_even_arrivals_keep_their_step_across_time_zero(run):
    workload = run.workload(server(arrivals={"process": "constant", "rate": "99/s"}))
    assert workload["latency_s"]["max"] == pytest.approx(0.010)
    assert workload["throughput_per_s"] == workload["offered_per_s"] == pytest.approx(99)


@pytest.mark.parametrize("extra", [{}, {"conversation": {"turns": 3, "gap": "20 s"}}], ids=["plain", "turns"])
def test_the_reported_requests_do_not_depend_on_the_lead_in(run, extra):
    def requests(tensor, *words):
        lengths = {"input_tokens": lognormal(300, 1, 4000), "output_tokens": lognormal(100, 1, 4000)}
        scenario = chat({"parallel": {"tensor": tensor}}, arrivals=poisson(2), **lengths, **extra)
        rows = run.table(scenario, "requests", *words)
        asked = [(row["arrival_s"], row["input_tokens"], row["output_tokens"]) for row in rows]
        return run(scenario, *words)["lead_in_s"], asked

    (short, quick), (long, slow) = requests(8), requests(2)
    assert 0 < short < long
    assert quick == slow
    assert (quick == requests(8, *WHOLE)[1]) == (not extra)


def test_conversations_offer_all_their_turns_from_the_start(run):
    talk = chat(
        arrivals=poisson(0.2), requests=1500, input_tokens=300, conversation={"turns": 10, "gap": "600 s"}
    )
    result = run(talk)
    assert result["lead_in_s"] >= 5400
    assert result["workloads"]["w"]["offered_per_s"] == pytest.approx(2, rel=0.1)


def test_a_prefix_cache_is_full_from_the_start(run):
    scenario = chat(
        arrivals=poisson(5), input_tokens=100, output_tokens=10, prefix={"tokens": 900, "count": 500}
    )
    assert run(scenario)["deployments"]["d"]["prefix_hit_share"] == pytest.approx(0.896, abs=0.02)
    assert run(scenario, *WHOLE)["deployments"]["d"]["prefix_hit_share"] < 0.3


def test_a_token_bucket_has_spent_its_credit(run):
    bucket = {"admission": {"policy": "token_bucket", "rate": "40/s", "burst": 5000}}
    workload = run.workload(server(deployment=bucket, arrivals=poisson(50), requests=4000))
    assert workload["rejected"] == pytest.approx(800, rel=0.2)
    assert not workload["overloaded"]


def test_an_autoscaler_has_found_its_size(run):
    scaling = {"replicas": 8, "autoscale": {"min": 1, "target": 1, "start_delay": "30 s"}}
    result = run(server(deployment=scaling, arrivals={"process": "constant", "rate": "290/s"}))
    assert not result["workloads"]["w"]["overloaded"]
    assert result["deployments"]["d"]["mean_replicas"] >= 3
    assert result["workloads"]["w"]["latency_s"]["p99"] < 0.05


def test_a_closed_loop_gives_its_settled_throughput(run):
    loop = chat(arrivals={"process": "closed_loop", "clients": 128}, requests=300)
    long = settled(run, loop, 30_000)["workloads"]["w"]
    assert run.workload(loop)["throughput_per_s"] == pytest.approx(long["throughput_per_s"], rel=0.02)
    whole = run(loop, *WHOLE)
    assert whole["lead_in_s"] == 0
    assert whole["workloads"]["w"]["throughput_per_s"] == pytest.approx(300 / whole["simulated_s"])


def test_clients_that_pause_do_not_send_in_one_wave(run):
    workload = run.workload(server(arrivals={"process": "closed_loop", "clients": 100, "think_time": "10 s"}))
    assert workload["latency_s"]["max"] == pytest.approx(0.010)
    assert workload["throughput_per_s"] == pytest.approx(100 / 10.01)


def test_refused_clients_that_never_pause_still_end(run):
    limit = {"admission": {"policy": "queue_limit", "max_queue": 1}}
    workload = run.workload(server(deployment=limit, arrivals={"process": "closed_loop", "clients": 10}))
    assert workload["offered"] == 200
    assert workload["rejected"] > 150


def test_a_tenant_that_drains_slowly_changes_no_other_tenants_rate(run):
    def beside(service):
        scenario = server(arrivals=poisson(50), requests=2000)
        scenario["deployments"]["other"] = {"model": {"service_time": service}}
        scenario["workloads"]["slow"] = {"target": "other", "arrivals": poisson(1), "requests": 40}
        return run(scenario)["workloads"]

    healthy, draining = beside("1 ms"), beside("5 s")
    assert draining["w"]["goodput_per_s"] == healthy["w"]["goodput_per_s"] == pytest.approx(50, rel=0.1)
    assert (draining["w"]["overloaded"], draining["slow"]["overloaded"]) == (False, True)
    assert draining["slow"]["throughput_per_s"] == pytest.approx(0.2, rel=0.01)


def test_a_workload_that_is_done_stays_on_beside_a_longer_one(run):
    scenario = server(arrivals=poisson(1), requests=2000)
    scenario["workloads"]["brief"] = {"arrivals": poisson(69), "requests": 100}
    result = run(scenario)
    # M/D/1 at 70%: the service, and a wait of 0.7 / (2 x 0.3) of it.
    assert result["workloads"]["w"]["latency_s"]["mean"] == pytest.approx(0.010 * (1 + 0.7 / 0.6), rel=0.1)
    assert result["workloads"]["brief"]["offered"] == 100
    assert result["power"]["joules_per_request"] == pytest.approx(
        result["power"]["mean_w"] / sum(each["throughput_per_s"] for each in result["workloads"].values())
    )


@pytest.mark.parametrize("process", ["trace", "schedule"])
def test_the_drain_dilutes_no_rate_of_a_timetable(run, cli, process):
    lengths = {"output_tokens": lognormal(300, 1.2, 30_000), "requests": None}
    long = settled(run, chat(arrivals=poisson(5), **lengths), 50_000)
    cli.write("t.csv", "arrival_s\n" + "".join(f"{row / 5}\n" for row in range(1000)))
    steps = [{"at": "0 s", "rate": "5/s"}, {"at": "200 s", "rate": "0/s"}]
    arrivals = {"process": process} | ({"file": "t.csv"} if process == "trace" else {"steps": steps})
    result = run(chat(arrivals=arrivals, **lengths))
    assert result["simulated_s"] > 220
    assert (result["lead_in_s"] > 0) == (process == "schedule")
    assert result["workloads"]["w"]["throughput_per_s"] == pytest.approx(5, rel=0.08)
    power = result["power"]
    assert power["joules_per_request"] == pytest.approx(long["power"]["joules_per_request"], rel=0.1)
    assert power["energy_j"] == pytest.approx(
        power["joules_per_request"] * result["workloads"]["w"]["completed"]
    )


@pytest.mark.parametrize(
    "times", [[row / 1e5 for row in range(200)], [*range(100), *(100 + row / 1e4 for row in range(20_000))]]
)
def test_a_trace_is_never_served_faster_than_the_server_can(run, cli, times):
    cli.write("t.csv", "arrival_s\n" + "".join(f"{time}\n" for time in times))
    workload = run.workload(server(arrivals={"process": "trace", "file": "t.csv"}, requests=None))
    assert workload["offered_per_s"] > 150
    assert 60 < workload["throughput_per_s"] <= 101


@pytest.mark.parametrize("service", ["10 ms", EXPONENTIAL], ids=["constant", "exponential"])
@pytest.mark.parametrize("rate", [50, 90, 97, 103, 110, 1e7])
def test_a_short_run_tells_overload_close_to_the_edge(run, service, rate):
    scenario = server(service, arrivals=poisson(rate), slo={"latency": {"p99": "1 h"}})
    for seed in range(5):
        workload = run.workload(scenario, "--seed", seed)
        assert (workload["overloaded"], workload["slo_met"]) == (rate > 100, rate < 100)


def test_an_overloaded_load_starts_empty_and_is_served_at_the_saturated_rate(run, cli):
    scenario = chat(arrivals=poisson(80), requests=300, slo={"ttft": {"p99": "60 s"}})
    result, long = run(scenario), settled(run, scenario, 30_000, "0 s")["workloads"]["w"]
    workload = result["workloads"]["w"]
    assert result["lead_in_s"] == 0
    assert workload["ttft_s"] == run.workload(scenario, *WHOLE)["ttft_s"]
    assert workload["ttft_s"]["p99"] < 60
    assert workload["throughput_per_s"] == pytest.approx(long["throughput_per_s"], rel=0.05)
    assert "the load cannot be sustained" in cli("run", run.file(scenario), "--require-slo", status=1).stdout


@pytest.mark.parametrize(("rate", "holds"), [(1.2, True), (1.6, False), (3, False)])
def test_conversations_that_a_long_run_cannot_sustain_miss_their_slo(run, rate, holds):
    """At 1.6/s the cache holds them until a surge evicts their histories; at 3/s it never does."""
    talk = {"input_tokens": 300, "output_tokens": 300, "conversation": {"turns": 10, "gap": "60 s"}}
    scenario = chat(arrivals=poisson(rate), requests=1000, slo={"ttft": {"p99": "1 s"}}, **talk)
    assert run.workload(scenario, *WHOLE)["slo_met"]
    assert settled(run, scenario, 200_000)["workloads"]["w"]["slo_met"] is holds
    workload = run.workload(scenario)
    assert (workload["slo_met"], workload["overloaded"]) == (holds, not holds)
    assert workload["offered_per_s"] == pytest.approx(10 * rate, rel=0.1)


def test_a_tenant_that_overtakes_the_backlog_is_not_overloaded(run):
    def overloaded(order):
        scenario = server(deployment={"queue": {"order": order}}, arrivals=poisson(20), priority=1)
        scenario["workloads"]["batch"] = {"arrivals": poisson(100), "requests": 1000}
        return [each["overloaded"] for each in run(scenario)["workloads"].values()]

    assert overloaded("priority") == [False, True]
    assert overloaded("fifo") == [True, True]


def test_a_queue_that_serves_the_newest_first_is_overloaded_all_the_same(run):
    lifo = {"queue": {"order": "adaptive_lifo", "lifo_after": "15 ms"}}
    assert run.workload(server(deployment=lifo, arrivals=poisson(150)))["overloaded"]


def test_many_requests_on_a_long_link_are_no_backlog(run):
    scenario = server("10 us", arrivals=poisson(20_000), input_bytes="1 kB")
    scenario["system"]["links"] = {
        "host": {"from": "host", "to": "gpu", "type": None, "bandwidth": "50 GB/s", "latency": "200 ms"}
    }
    workload = run.workload(scenario)
    assert workload["latency_s"]["p50"] > 0.2
    assert not workload["overloaded"]


def test_load_that_is_shed_has_a_steady_state(run):
    limit = {"admission": {"policy": "queue_limit", "max_queue": 2000}}
    workload = run.workload(server(deployment=limit, arrivals=poisson(200), requests=1000))
    assert not workload["overloaded"]
    assert workload["latency_s"]["p50"] == pytest.approx(20, rel=0.01)
    assert workload["throughput_per_s"] == pytest.approx(100, rel=0.01)


def test_faults_traffic_and_tables_count_from_time_zero(run):
    scenario = server(arrivals={"process": "constant", "rate": "10/s"}, requests=50) | {
        "faults": {
            "always": {"kind": "straggler", "node": "gpu0", "factor": 0.5},
            "later": {"kind": "straggler", "node": "gpu0", "factor": 0.5, "at": "2 s", "for": "1 s"},
        },
        "traffic": {"copies": {"from": "gpu1", "to": "gpu2", "bytes": "1 GB", "every": "1.5 s"}},
    }
    assert run(scenario)["lead_in_s"] > 0
    for table, column in (
        ("faults", "start_s"),
        ("faults", "end_s"),
        ("flows", "start_s"),
        ("windows", "start_s"),
    ):
        found, expected = (
            [float(row[column]) for row in run.table(scenario, table, *words)] for words in ([], WHOLE)
        )
        assert found == pytest.approx(expected)
    latencies = [float(row["latency_s"]) for row in run.table(scenario, "requests")]
    assert latencies == pytest.approx([0.02] * 20 + [0.04] * 10 + [0.02] * 20)


def test_a_lasting_fault_counts_toward_overload(run):
    scenario = server(arrivals=poisson(55), requests=50)
    scenario["faults"] = {"slow": {"kind": "straggler", "node": "gpu0", "factor": 0.5}}
    assert run.workload(scenario)["overloaded"]


LATER = {"kind": "straggler", "node": "gpu0", "factor": 0.5, "at": "100 ms"}
STEP_UP = {"process": "schedule", "steps": [{"at": "0 s", "rate": "50/s"}, {"at": "0.5 s", "rate": "105/s"}]}


@pytest.mark.parametrize("arrivals", [STEP_UP, poisson(53)], ids=["schedule", "fault"])
def test_the_state_that_a_run_ends_in_counts_toward_overload(run, arrivals):
    scenario = server(arrivals=arrivals, requests=100, slo={"latency": {"p99": "10 s"}})
    scenario["faults"] = {} if arrivals is STEP_UP else {"later": LATER}
    workload = run.workload(scenario)
    assert (workload["overloaded"], workload["slo_met"]) == (True, False)
    assert run.workload(scenario, "--set", "workloads.w.requests=1")["slo_met"]


def daily(peak, peak_at):
    arrivals = {
        "process": "daily",
        "peak": f"{peak}/s",
        "trough": "0/s",
        "day": "600 s",
        "peak_at": f"{peak_at} s",
    }
    return server(arrivals=arrivals, requests=None)


@pytest.mark.parametrize("peak_at", [0, 300, 400, 500])
def test_a_daily_backlog_that_clears_is_the_same_wherever_the_day_begins(run, peak_at):
    found = run.workload(daily(190, peak_at))
    assert not found["overloaded"]
    assert found["throughput_per_s"] == pytest.approx(95, rel=0.01)
    # While 95 (1 + cos) is above 100/s, 16,670 requests are left over, which take 10 ms each.
    assert found["latency_s"]["max"] == pytest.approx(166.7, rel=0.04)


def test_a_timed_fault_can_overload_a_daily_load_whose_backlog_had_cleared(run):
    slow = {"kind": "straggler", "node": "gpu0", "factor": 0.5, "at": "200 s", "for": "5000 s"}
    found = run.workload(daily(160, 300) | {"faults": {"slow": slow}}, "--set", "run.duration=1800 s")
    assert found["overloaded"]
    assert found["throughput_per_s"] < 60


def test_the_peak_of_a_day_measured_alone_is_served_no_faster_than_the_capacity(run):
    around_the_peak = ("--set", "run.warmup=810 s", "--set", "run.duration=990 s")
    assert run.workload(daily(150, 300), *around_the_peak)["throughput_per_s"] <= 100


def test_a_daily_backlog_that_never_clears_is_an_overload(run):
    assert run.workload(daily(210, 300))["overloaded"]


def test_capacity_holds_after_a_fault_that_never_ends(run):
    scenario = server(arrivals=poisson(10), requests=30, slo={"latency": {"p99": "10 s"}})
    study = run(scenario | {"faults": {"later": LATER}}, "--replications", 2, command="capacity")
    assert 47 < study["rate_per_s"] < 50.2


def test_a_trace_that_is_shorter_than_its_answers_is_not_diluted(run, cli):
    cli.write("t.csv", "arrival_s\n" + "".join(f"{row / 2}\n" for row in range(30)))
    result = run(chat(arrivals={"process": "trace", "file": "t.csv"}, requests=None, output_tokens=2000))
    assert result["simulated_s"] > 30
    assert result["workloads"]["w"]["throughput_per_s"] == pytest.approx(2, rel=0.01)


def test_another_tenants_backlog_changes_no_cost(run):
    def beside(service):
        scenario = server("1 ms", arrivals=poisson(100), requests=10_000)
        scenario["deployments"]["other"] = {"model": {"service_time": service}}
        scenario["workloads"]["slow"] = {"target": "other", "arrivals": poisson(1), "requests": 100}
        scenario["system"]["nodes"] = {"gpu": {"price": "2 USD/h"}}
        result = run(scenario)
        return result["cost"]["usd_per_million_requests"], result["deployments"]["d"]["utilisation"]

    assert beside("5 s") == pytest.approx(beside("1 ms"), rel=0.02)


def test_a_limit_that_admits_in_waves_has_its_throughput_in_any_phase(run):
    limit = {"admission": {"policy": "concurrency_limit", "max_in_flight": 64}}
    scenario = chat(limit, arrivals=poisson(100), requests=300, output_tokens=1000)
    long = settled(run, scenario, 300_000)["workloads"]["w"]["throughput_per_s"]
    for seed in range(3):
        assert run.workload(scenario, "--seed", seed)["throughput_per_s"] == pytest.approx(long, rel=0.04)


def test_one_request_gives_the_energy_of_its_load(run):
    one, many = (run(chat(arrivals=poisson(5), requests=requests)) for requests in (1, 10_000))
    assert one["power"]["joules_per_token"] == pytest.approx(many["power"]["joules_per_token"], rel=0.15)


def test_a_run_of_few_bursts_gives_no_interval_and_says_so(run):
    bursts = {
        "process": "bursty",
        "rate": "20/s",
        "burst_rate": "150/s",
        "calm_for": "300 s",
        "burst_for": "30 s",
    }
    result = run(server(arrivals=bursts, requests=5000))
    assert result["workloads"]["w"]["latency_s"]["ci95"] is None
    assert "too short for ten of its bursts" in result["warnings"][0]


def test_capacity_from_a_short_scenario_holds_on_a_long_run(run):
    slo = {"ttft": {"p99": "1 s"}, "tpot": {"p99": "20 ms"}}
    scenario = chat(arrivals=poisson(1), requests=50, output_tokens=lognormal(2000, 0.6, 16000), slo=slo)
    study = run(scenario, "--replications", 2, command="capacity")
    assert study["confirming_seeds"] == 3
    for factor, met in ((0.97, True), (1.12, False)):
        scenario["workloads"]["w"]["arrivals"] = poisson(study["rate_per_s"] * factor)
        assert settled(run, scenario | {"seed": 99}, 50_000)["workloads"]["w"]["slo_met"] is met


def test_the_winner_of_a_short_scenario_holds_on_a_long_run(run, cli):
    scenario = chat(arrivals=poisson(8), requests=200, output_tokens=lognormal(2000, 0.5, 16000))
    scenario["system"] = {"preset": "helios"}
    scenario["workloads"]["w"]["slo"] = {"ttft": {"p99": "1 s"}, "tpot": {"p99": "50 ms"}}
    study = run(scenario, "--replications", 2, "--pools", "never", "--write", "best.yaml", command="size")
    winner = study["winner"]
    assert len(winner["confirming_slo_ratios"]) == 3
    assert max(winner["confirming_slo_ratios"]) <= 1
    assert max(layout["devices"] for layout in study["front"]) <= 2 * winner["devices"]
    long = cli.json("run", "best.yaml", *WHOLE, "--seed", 99, "--set", "workloads.w.requests=50000")
    assert long["workloads"]["w"]["slo_met"]
