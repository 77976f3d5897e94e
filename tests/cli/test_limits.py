"""The table of limits in docs/scenarios.md. Those of one file's own format are tested with its reader."""

import resource

import pytest

SERVER = """system: h100-node
deployments: {d: {model: {service_time: 1 us}}}
workloads: {w: {arrivals: all_at_once, requests: 1}}
"""
REPLAY = "workloads.w={arrivals: {process: trace, file: data}}"
TEN = "[1, 2, 3, 4, 5, 6, 7, 8, 9, 10]"


def bound_cpu_time():
    """A refusal that comes only after the work is done runs out of this."""
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


def refusal(cli, *words):
    return cli(*words, status=2, preexec_fn=bound_cpu_time).stderr


def run_with(cli, *changes):
    sets = [word for change in changes for word in ("--set", change)]
    return refusal(cli, "run", cli.write("s.yaml", SERVER), *sets)


def switches(count, link):
    return [
        f"system.nodes.s={{kind: switch, count: {count}}}",
        f"system.links.l={{bandwidth: 1 GB/s, {link}}}",
    ]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (["system.nodes.s={kind: switch, count: 100001}"], "at most 100,000"),
        (["system.nodes.s={kind: switch, count: 100000}"], "system.nodes.s: makes over 100,000 nodes"),
        (["system.copies=10001"], "at most 10,000"),
        (["system.copies=10000"], "system.copies: so many copies"),  # Each has 13 nodes.
        (switches(2001, "from: s, pattern: mesh"), "over 2,000,000 links"),  # 2001 x 2000 / 2
        (switches(4000, "from: s0..1999, to: s2000..3999"), "over 2,000,000 links"),
        (switches(1000, f"from: [{', '.join(['s'] * 2001)}], pattern: ring"), "names over 2,000,000 nodes"),
        ([f"sweep={{seed: {TEN}, replications: 100001}}"], "over 1,000,000 points"),
        (["run.duration=101 d"], "run.duration: is longer than the 100 days"),
        # 10^9 requests at 100/s take 116 days.
        (
            ["workloads.w={arrivals: {process: poisson, rate: 100/s}, requests: 1e9}"],
            "workloads.w: its requests would go on",
        ),
        (["workloads.w={arrivals: {process: constant, rate: 100/s}, requests: 1e9}"], "past 100 days"),
        (
            ["workloads.w={arrivals: {process: closed_loop, clients: 1, think_time: 60 d}, requests: 3}"],
            "past 100 days",
        ),
        (["workloads.w.requests=2000001"], "over 2,000,000 requests arrive at one instant"),
        (
            [
                "workloads=null",
                "deployments=null",
                "traffic.t={from: gpu0, to: gpu1, bytes: 1 TB, every: 1 us, for: 1 s}",
            ],
            "2,000 transfers a pair",
        ),
    ],
)
def test_a_scenario_beyond_a_limit_is_refused(cli, changes, message):
    assert message in run_with(cli, *changes)


def test_arrivals_that_end_within_100_days_run(cli):
    daily = "workloads.w={arrivals: {process: constant, rate: 1/d}, requests: 100}"
    result = cli.json("run", cli.write("s.yaml", SERVER), "--set", daily)
    assert result["simulated_s"] == pytest.approx(99 * 86400)


def test_a_trace_repeated_past_100_days_is_refused(cli):
    cli.write("data", "arrival_s\n0\n1\n")
    assert "past 100 days" in run_with(cli, REPLAY, "workloads.w.arrivals.repeat=1e9")


def test_a_header_may_follow_100_titles_and_no_more(cli):
    cli.write("data", "title\n" * 100 + "arrival_s\n0\n")
    cli("check", cli.write("s.yaml", SERVER), "--set", REPLAY)
    cli.write("data", "title\n" * 101 + "arrival_s\n0\n")
    assert "is not a known header" in run_with(cli, REPLAY)


def test_a_catalog_entry_may_have_16_bases_and_no_more(cli):
    for number in range(1, 18):
        cli.write(f"own/devices/d{number}.yaml", f"base: {f'd{number - 1}' if number > 1 else 'h100'}")
    cli("catalog", "devices", "d16", "--catalog", "own")
    assert "16 bases" in refusal(cli, "catalog", "devices", "d17", "--catalog", "own")


@pytest.mark.parametrize(
    ("command", "start", "piece", "times", "message"),
    [
        ("calibrate", "device,dtype,m,n,k,time_us\n", "h100,bf16,1,1,1,1\n", 100_001, "than 100,000 rows"),
        ("import", "", "x" * 999 + "\n", 16_001, "is over 16 MB"),
        ("probe conv --device mi300x --log", "MIOpenDriver conv \\\n", "x" * 1024 + "\\\n", 16_385, "16 MiB"),
    ],
    ids=["measurements", "topology", "log"],
)
def test_a_file_beyond_its_limit_is_refused(cli, command, start, piece, times, message):
    assert message in refusal(cli, *command.split(), cli.write("data", start + piece * times))


def test_a_topology_nested_too_deep_is_refused(cli):
    xml = f"<system><cpu>{'<pci>' * 33}{'</pci>' * 33}</cpu></system>"
    assert "more than 32 bridges deep" in refusal(cli, "import", cli.write("data", xml))
