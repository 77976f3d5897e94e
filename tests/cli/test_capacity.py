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
