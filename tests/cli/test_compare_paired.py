"""Whether `compare` finds a difference real."""

import math

import pytest

SERVER = """
system: h100-node
deployments:
  d: {model: {service_time: {dist: exponential, mean: %s}}, replicas: %d, routing: %s}
workloads:
  w: {arrivals: {process: poisson, rate: 50/s}, requests: 20000}
"""


def compared(cli, first, second, *options):
    files = (cli.write(f"{name}.yaml", SERVER % each) for name, each in (("a", first), ("b", second)))
    return cli("compare", *files, *options).stdout, cli.json("compare", "a.yaml", "b.yaml", *options)


def test_a_server_that_is_one_percent_slower_is_told_apart(cli):
    text, found = compared(cli, ("10 ms", 1, "random"), ("10.1 ms", 1, "random"))
    p99 = found["candidates"][1]["differences"]["workloads"]["w"]["latency_s"]["p99"]
    # In M/M/1 the p99 is ln(100) over the rate that is to spare.
    assert p99["mean"] == pytest.approx(math.log(100) * (1 / (1 / 0.0101 - 50) - 1 / 50), rel=0.25)
    assert p99["real"]
    assert "really worse" in text


def test_two_routers_with_one_replica_are_the_same(cli):
    text, found = compared(cli, ("10 ms", 1, "random"), ("10 ms", 1, "round_robin"))
    goodput = found["candidates"][1]["differences"]["workloads"]["w"]["goodput_per_s"]
    assert goodput == {"mean": 0, "ci95": [0, 0], "real": False, "baseline": pytest.approx(50, rel=0.02)}
    assert "really" not in text


def test_one_seed_gives_no_verdict(cli):
    text, found = compared(cli, ("10 ms", 1, "random"), ("12 ms", 1, "random"), "--replications", 1)
    assert "differences" not in found["candidates"][1]
    assert "Is it real" not in text


def test_a_mere_reshuffle_is_within_noise(cli):
    cli.write("a.yaml", SERVER % ("10 ms", 2, "random"))
    # A deployment's name seeds its router, so this one differs only by luck.
    cli.write("b.yaml", (SERVER % ("10 ms", 2, "random")).replace("  d:", "  e:"))
    text = cli("compare", "a.yaml", "b.yaml").stdout
    assert "within noise" in next(line for line in text.splitlines() if "latency p99" in line and "[" in line)


def test_a_verdict_that_depends_on_the_seed_is_counted(cli):
    # At 50/s the true p99 is ln(100) / 50 = 92 ms with the slower server, and 31 ms with the faster.
    compared(cli, ("5 ms", 1, "random"), ("10 ms", 1, "random"), "--replications", 1)
    options = ("--set", "workloads.w.slo.latency.p99=92 ms", "--replications", 9)
    done = cli("compare", "a.yaml", "b.yaml", *options, "-o", "r.h5")
    fast, slow = (
        each["slo_met_on"] for each in cli.json("compare", "a.yaml", "b.yaml", *options)["candidates"]
    )
    assert 0 < slow < fast == 9
    assert done.stderr == f"warning: b: it meets its SLOs on only {slow} of 9 seeds\n"
    rows = [line.split(",") for line in cli("export", "r.h5", "--table", "differences").stdout.splitlines()]
    baseline, change = next(map(float, row[4:6]) for row in rows if row[:4] == ["b", "w", "latency_s", "p99"])
    assert (baseline, baseline + change) == pytest.approx((math.log(100) / 150, math.log(100) / 50), rel=0.05)
