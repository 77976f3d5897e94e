"""`racksim capacity`."""

import math

import pytest

SERVERS = """
system: h100-node
deployments:
  d: {model: {service_time: {dist: exponential, mean: 10 ms}}}
workloads:
  w:
    arrivals: {process: poisson, rate: 10/s}
    requests: 60000
    slo: {latency: {p99: 100 ms}}
"""
# In M/M/1 a latency is exponential at the rate that is to spare.
ONE_SERVER = 100 - math.log(100) / 0.1


@pytest.fixture
def servers(cli):
    return cli.write("s.yaml", SERVERS)


@pytest.mark.parametrize("rate", [10, 300])
def test_one_server_has_its_closed_form_from_any_start(cli, servers, rate):
    found = cli.json("capacity", servers, "--set", f"workloads.w.arrivals.rate={rate}/s")
    low, high = found["ci95"]["rate_per_s"]
    assert low < ONE_SERVER < high < low * 1.15
    assert found["load_factor"] == pytest.approx(found["rate_per_s"] / rate)
    assert found["binding"] == "w.latency.p99"


def test_a_lost_device_takes_its_share_and_an_unused_one_nothing(cli, servers):
    two = ("--set", "deployments.d.replicas=2", "--set", "deployments.d.routing=random")
    found = cli.json("capacity", servers, *two, "--lose", "gpu1", "--lose", "gpu7", "--replications", 3)
    assert found["rate_per_s"] == pytest.approx(2 * ONE_SERVER, rel=0.06)
    assert found["without"]["gpu1"]["rate_per_s"] == pytest.approx(ONE_SERVER, rel=0.06)
    assert found["without"]["gpu7"]["rate_per_s"] == found["rate_per_s"]


def test_an_slo_that_no_load_meets_gives_no_capacity(cli, servers):
    sets = ("--set", "workloads.w.slo.latency.p99=20 ms", "--set", "workloads.w.requests=1000")
    found = cli.json("capacity", servers, *sets)
    assert (found["rate_per_s"], found["binding"]) == (0, "w.latency.p99")


def test_refusals_bind_before_the_latency_that_they_protect(cli, servers):
    limit = "deployments.d.admission={policy: token_bucket, rate: 20/s, burst: 50}"
    found = cli.json("capacity", servers, "--set", limit, "--replications", 1)
    assert found["rate_per_s"] == pytest.approx(20, rel=0.03)
    assert found["ci95"]["rate_per_s"] is None


def test_the_file_is_the_same_on_any_number_of_threads(cli, servers):
    for jobs in (1, 3):
        cli("capacity", servers, "--set", "workloads.w.requests=3000", "-j", jobs, "-o", f"{jobs}.h5")
    assert (cli.folder / "1.h5").read_bytes() == (cli.folder / "3.h5").read_bytes()
    assert "w.latency.p99" in cli("export", "1.h5", "--table", "capacity").stdout


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        (("--set", "workloads.w.slo=null"), "needs a workload with an 'slo'"),
        (("--set", "workloads.w.arrivals={process: closed_loop, clients: 2}"), "no workload has one"),
        (("--lose", "gpu99"), "gpu99"),
    ],
)
def test_a_question_that_has_no_answer_is_refused(cli, servers, options, problem):
    assert problem in cli("capacity", servers, *options, status=2).stderr


def test_a_capacity_says_what_its_device_rests_on(cli, chat):
    words = (
        "capacity",
        chat,
        "--set",
        "system=helios",
        "--set",
        "workloads.w.requests=1000",
        "--replications",
        1,
    )
    assert cli.json(*words)["deployments"]["d"]["calibration"] == "extrapolated"
    assert "d on mi455x: extrapolated" in cli(*words).stdout


def replaying(cli, *stretches):
    """Options for a trace of evenly spaced arrivals, so many seconds at each rate, on a server of 10 ms."""
    times, start = [], 0
    for seconds, rate in stretches:
        times += [start + row / rate for row in range(seconds * rate)]
        start += seconds
    cli.write("load.csv", "arrival_s\n" + "\n".join(map(str, times)))
    workload = "{arrivals: {process: trace, file: load.csv}, slo: {latency: {p99: 11 ms}}}"
    return "--set", f"workloads.w={workload}", "--set", "deployments.d.model.service_time=10 ms"


def test_a_traces_peak_stays_out_of_the_warm_up(cli, servers):
    trace = replaying(cli, (70, 5), (60, 25), (500, 5))
    found = cli.json("capacity", servers, *trace, "--set", "run.warmup=60 s", "--replications", 1)
    assert found["load_factor"] == pytest.approx(100 / 25, rel=0.01)


def test_a_traces_peak_stays_within_the_run(cli, servers):
    trace = replaying(cli, (80, 40), (10, 400))
    found = cli.json("capacity", servers, *trace, "--set", "run.duration=100 s", "--replications", 1)
    assert found["load_factor"] == pytest.approx(100 / 400, rel=0.01)


def test_the_rate_of_a_trace_is_of_the_rows_that_were_replayed(cli, servers):
    trace = replaying(cli, (80, 40), (10, 400))
    found = cli.json("capacity", servers, *trace, "--set", "workloads.w.requests=3000", "--replications", 1)
    assert found["rate_per_s"] == pytest.approx(100, rel=0.01)


@pytest.mark.parametrize(
    "change",
    [
        "seed=1",
        "workloads.w.requests=100",
        "run={warmup: 1 s, duration: 3 s}",
        "workloads.w.arrivals.repeat=2",
    ],
)
def test_a_short_trace_has_the_capacity_of_a_long_one(cli, servers, change):
    # Its 200 rows are served within the limit even if they all come at once.
    sets = (*replaying(cli, (4, 50)), "--set", "workloads.w.slo.latency.p99=2 s", "--set", change)
    found = cli.json("capacity", servers, *sets, "--replications", 1)
    assert found["rate_per_s"] == pytest.approx(100, rel=0.01)
    assert not found["warnings"]


def test_a_brief_trace_is_looped_in_step_with_a_longer_one(cli, servers):
    cli.write("brief.csv", "arrival_s\n" + "\n".join(str(row / 50) for row in range(50)))
    sets = (*replaying(cli, (4, 50)), "--set", "workloads.w.slo.latency.p99=2 s")
    sets += ("--set", "workloads.v={arrivals: {process: trace, file: brief.csv}}")
    # 200 + 50 requests of 10 ms in every 4 s.
    found = cli.json("capacity", servers, *sets, "--replications", 1)
    assert found["load_factor"] == pytest.approx(4 / 2.5, rel=0.01)


def test_a_higher_load_does_not_outrun_a_schedules_peak(cli, servers):
    steps = "{process: schedule, steps: [{at: 0 s, rate: 5/s}, {at: 100 s, rate: 10/s}]}"
    sets = ("--set", f"workloads.w.arrivals={steps}", "--set", "workloads.w.requests=2000")
    # Three quarters of the requests come in the peak, so they set the p99 nearly alone.
    assert cli.json("capacity", servers, *sets)["load_factor"] == pytest.approx(ONE_SERVER / 10, rel=0.12)


def test_a_higher_load_does_not_outrun_a_fault(cli, servers):
    sets = [
        "deployments.d.model.service_time=10 ms",
        "workloads.w={arrivals: {process: constant, rate: 10/s}, requests: 1000}",
        "workloads.w.slo.latency.p99=25 ms",
        "faults.f={kind: straggler, node: gpu0, factor: 0.5, at: 80 s}",
    ]
    found = cli.json("capacity", servers, *(f"--set={each}" for each in sets), "--replications", 1)
    assert found["rate_per_s"] == pytest.approx(50, rel=0.01)


def test_a_run_too_short_for_a_queue_is_lengthened_or_else_said_to_be(cli, servers):
    sets = ("--set", "workloads.w.slo.latency.p99=2 s", "--set", "workloads.w.requests=2000")
    assert 95 < cli.json("capacity", servers, *sets)["rate_per_s"] < 100
    found = cli.json(
        "capacity", servers, *sets, "--set", "run.measure=whole", "--set", "workloads.w.requests=1000"
    )
    assert found["rate_per_s"] > 100
    assert "the run is too short" in found["warnings"][-1]


@pytest.mark.parametrize("length", ["workloads.w.requests=20000", "run.duration=40 s"])
def test_losing_the_only_server_leaves_no_capacity(cli, servers, length):
    sets = ("--set", "workloads.w.arrivals.rate=1/s", "--set", length)
    lost = cli.json("capacity", servers, *sets, "--lose", "gpu0", "--replications", 1)["without"]["gpu0"]
    assert (lost["rate_per_s"], lost["binding"]) == (0, "w.lost")
