"""`explain` names the planted cause, clears the decoys, and is honest about noise and lost requests."""

import csv
import json
import shlex

import pytest

# For each file in scenarios/diagnosis: what is blamed, and a cause on which the tail spends extra time.
DIAGNOSES = {
    "cxl-congestion.yaml": (["traffic.scan"], "congestion"),
    "ecc-drain.yaml": (["faults.failing_hbm"], "interference"),
    "firmware-straggler.yaml": (["faults.old_firmware"], "fault"),
    "hbm-throttling.yaml": (["faults.clogged_plate"], "throttle"),
    "healthy.yaml": ([], "memory"),
    "pcie-x4.yaml": (["faults.narrow_link"], "fault"),
    "power-cap.yaml": (["faults.site_limit"], "throttle"),
    "switch-tray.yaml": (["faults.tray"], "queue"),
}


@pytest.fixture
def examples(project_root):
    return project_root / "scenarios/diagnosis"


@pytest.fixture
def servers(cli):
    """Four servers of 10 ms take turns at a request every 10 ms, so none waits and each takes 10 ms."""
    return cli.write(
        "servers.yaml",
        """
system: {preset: mi300x-node}
deployments:
  d: {model: {service_time: 10 ms}, replicas: 4, routing: round_robin}
workloads:
  w: {arrivals: {process: constant, rate: 100/s}, requests: 2000}
""",
    )


def sets(*changes):
    return [word for change in changes for word in ("--set", change)]


def straggler(name, node, factor, rest=""):
    return f"faults.{name}={{kind: straggler, node: {node}, factor: {factor}, {rest}}}"


def by_path(found):
    return {remedy["path"]: remedy for remedy in found["remedies"]}


def test_every_example_has_a_diagnosis(examples):
    assert sorted(path.name for path in examples.glob("*.yaml")) == sorted(DIAGNOSES)


@pytest.mark.parametrize("name", DIAGNOSES)
def test_an_example_is_diagnosed(cli, examples, name):
    blamed, cause = DIAGNOSES[name]
    found = cli.json("explain", examples / name)
    assert found["blamed"] == blamed
    assert found["tail"]["causes_s"][cause] > found["median"]["causes_s"][cause]
    if blamed:
        assert found["remedies"][0]["path"] == blamed[0]
    else:
        assert found["verdict"].startswith("Nothing is to blame")


def test_the_tail_is_placed_on_the_slow_replica_while_it_is_slow(cli, servers):
    found = cli.json("explain", servers, *sets(straggler("f", "gpu2", 0.5, "at: 5 s, for: 4 s")))
    # At half speed 10 ms become 20 ms, for a quarter of the 400 requests in those 4 s.
    assert found["p99_s"] == pytest.approx(0.02)
    assert found["tail"]["causes_s"]["fault"] == pytest.approx(0.01)
    assert found["median"]["causes_s"]["fault"] == 0
    gathers = found["tail_gathers"]
    assert (gathers["replica"]["devices"], gathers["replica"]["share"]) == ("gpu2", 1)
    assert 4.99 <= gathers["window"]["start_s"] < gathers["window"]["end_s"] <= 9
    assert [fault["name"] for fault in gathers["faults"]] == ["f"]
    assert found["remedies"][0]["p99_s"] == pytest.approx(0.01)


def test_the_specific_remedy_goes_before_the_general_one_that_equals_it(cli, servers):
    found = cli.json("explain", servers, *sets(straggler("idle", "gpu7", 0.1), straggler("f", "gpu2", 0.5)))
    assert [remedy["path"] for remedy in found["remedies"][:2]] == ["faults.f", "faults"]
    assert by_path(found)["faults.idle"]["p99_effect"] == "none"
    assert "Not to blame: faults.idle." in found["verdict"]


def test_faults_that_mask_each_other_are_both_named_and_a_decoy_is_not(cli, servers):
    faults = straggler("a", "gpu0", 0.5), straggler("idle", "gpu7", 0.1), straggler("b", "gpu1", 0.5)
    found = cli.json("explain", servers, *sets(*faults))
    assert found["remedies"][0]["path"] == "faults"
    assert found["blamed"] == ["faults.a", "faults.b"]
    assert "faults.a and faults.b mask each other" in found["verdict"]
    assert found["remedies"][0]["set"] == ["faults.a=null", "faults.b=null"]


def test_a_fault_too_small_to_blame_is_not_recommended(cli, servers):
    # Its removal wins 4%: beyond the noise, but short of blame.
    words = "explain", servers, *sets(straggler("f", "gpu2", 0.96), straggler("idle", "gpu7", 0.1))
    found = cli.json(*words)
    assert (by_path(found)["faults.f"]["p99_effect"], by_path(found)["faults.f"]["cleared"]) == (
        "better",
        True,
    )
    assert (found["blamed"], found["best"]) == ([], None)
    assert "--set" not in cli(*words).stdout


def test_a_cleared_fault_is_not_removed_along_with_the_cause(cli, servers):
    # Removing both would win 4% more than removing the cause.
    words = "explain", servers, *sets(straggler("f", "gpu2", 0.5), straggler("small", "gpu1", 0.96))
    assert "Not to blame: faults.small." in cli.json(*words)["verdict"]
    assert cli(*words).stdout.endswith("remedy:\n    --set faults.f=null\n")


def test_small_harms_that_add_up_are_removed_together_without_the_decoy(cli, servers):
    faults = [straggler(name, "gpu2", 0.97) for name in "abc"]
    found = cli.json("explain", servers, *sets(*faults, straggler("idle", "gpu7", 0.1)))
    assert found["remedies"][0]["set"] == ["faults.a=null", "faults.b=null", "faults.c=null"]
    assert "their effects add up" in found["verdict"]
    assert "Not to blame: faults.idle." in found["verdict"]


def test_a_fault_is_not_cleared_if_the_cause_cannot_be_mended_without_it(cli, servers):
    # 10.64 ms become 10.31 ms without the one, which is short of 5%, and 10 ms without both.
    found = cli.json("explain", servers, *sets(straggler("a", "gpu0", 0.94), straggler("b", "gpu1", 0.97)))
    assert (found["blamed"], found["best"]) == (["faults.a"], "faults")
    assert "Not to blame" not in found["verdict"]


def test_a_repair_that_is_enough_goes_before_an_upgrade_that_does_more(cli, servers):
    # 1 GB takes 20 ms on the link, and the fault adds 2.5 ms to the server's 10 ms.
    changes = (
        "system.links.host.bandwidth=50 GB/s",
        "workloads.w.input_bytes=1 GB",
        straggler("f", "gpu2", 0.8),
    )
    found = cli.json("explain", servers, *sets(*changes))
    assert [remedy["path"] for remedy in found["remedies"][:2]] == ["faults.f", "system.links.host"]
    assert "More capacity does most: double the host links" in found["verdict"]
    strict = cli.json("explain", servers, *sets(*changes, "workloads.w.slo={latency: {p99: 25 ms}}"))
    assert strict["best"] == "system.links.host"


def test_a_fault_that_only_loses_requests_is_named(cli, servers):
    # The straggler's 100 requests take 20 ms and time out; all the others still take 10 ms.
    fault = straggler("f", "gpu2", 0.5, "at: 5.005 s, for: 4 s")
    found = cli.json("explain", servers, *sets(fault, "workloads.w.timeout=15 ms"))
    best = found["remedies"][0]
    assert (found["lost"], best["lost"]) == (100, 0)
    assert best["p99_s"] == pytest.approx(found["p99_s"])
    assert found["blamed"] == ["faults.f"]
    assert [fault["name"] for fault in found["lost_gather"]["faults"]] == ["f"]


def test_a_remedy_does_not_look_good_by_losing_requests(cli, servers):
    # Two servers are overloaded by 1%, and a third ends their queue, but it is too slow to answer in time.
    changes = "deployments.d.replicas=2", "workloads.w.arrivals.rate=202/s", "workloads.w.timeout=500 ms"
    found = cli.json("explain", servers, *sets(*changes, straggler("f", "gpu2", 0.01)))
    more = by_path(found)["deployments.d.replicas"]
    assert (more["p99_effect"], more["lost_effect"], more["helps"]) == ("better", "worse", False)
    assert found["remedies"][-1] == more


def test_a_fault_that_only_reshuffles_batches_is_within_noise(cli, chat):
    found = cli.json("explain", chat, "--metric", "ttft", *sets(straggler("f", "gpu1", 0.999)))
    assert by_path(found)["faults.f"]["p99_effect"] == "within_noise"
    assert found["blamed"] == []


def test_the_printed_set_gives_the_promised_p99(cli, servers):
    words = servers, *sets("workloads.w.input_bytes=2 GB", "workloads.w.requests=300")
    words += ("--set", "system.links.host.bandwidth=55 GB/s")
    best = cli.json("explain", *words)["remedies"][0]
    assert (best["path"], best["set"]) == ("system.links.host", ["system.links.host.bandwidth=110 GB/s"])
    options = shlex.split(cli("explain", *words).stdout.splitlines()[-1])
    assert cli.json("run", *words, *options)["workloads"]["w"]["latency_s"]["p99"] == best["p99_s"]


def test_replicas_stay_where_they_are_when_a_training_job_is_removed(cli, servers):
    job = "traffic.job={training: {devices: gpu0..3, compute: 1 s, bytes: 1 GB}}"
    found = cli.json("explain", servers, *sets(job, straggler("f", "gpu5", 0.5)))
    assert found["blamed"] == ["faults.f"]
    assert by_path(found)["traffic.job"]["set"] == ["traffic.job=null", "deployments.d.devices=[gpu4..7]"]
    assert [each["path"] for each in found["not_tried"]] == ["deployments.d.replicas"]


def test_each_pool_is_offered_a_replica(cli, chat):
    pools = "deployments.d.pools={prefill: {replicas: 1}, decode: {replicas: 2}}"
    found = cli.json("explain", chat, *sets(pools, "workloads.w.requests=200"))
    assert sorted(remedy["set"][0] for remedy in found["remedies"] if remedy["kind"] == "replica") == [
        "deployments.d.pools.decode.replicas=3",
        "deployments.d.pools.prefill.replicas=2",
    ]


def test_the_metric_is_the_slo_missed_by_most_and_its_tail_agrees_with_run(cli, chat):
    words = chat, *sets("workloads.w.requests=300")
    assert cli.json("explain", *words)["metric"] == "latency"
    for metric, slo in (("ttft", "{ttft: {p99: 1 us}, tpot: {p99: 1 ms}}"), ("tpot", "{tpot: {p99: 1 us}}")):
        found = cli.json("explain", *words, *sets(f"workloads.w.slo={slo}"))
        assert found["metric"] == metric
        tail = found["result"]["workloads"]["w"]["tail"][f"{metric}_s"]
        assert found["tail"]["causes_s"] == pytest.approx(tail, abs=1e-9)


def test_overload_and_closed_loops_are_pointed_out(cli, servers):
    overloaded = cli.json("explain", servers, *sets("workloads.w.arrivals.rate=450/s"))
    assert "is overloaded" in overloaded["verdict"]
    # Four servers answer 400 a second, and five 500.
    assert (overloaded["blamed"], overloaded["remedies"][0]["overloaded"]) == ([], False)
    closed = cli.json("explain", servers, *sets("workloads.w.arrivals={process: closed_loop, clients: 20}"))
    assert "closed loop" in closed["verdict"]


def test_a_run_that_completes_nothing_is_still_explained(cli, servers):
    words = servers, *sets(straggler("f", "gpu", 0.5), "workloads.w.timeout=15 ms")
    found = cli.json("explain", *words)
    assert (found["p99_s"], found["tail"], found["blamed"]) == (None, None, ["faults.f"])
    assert "lost requests fall from 2,000 to 0" in cli("explain", *words).stdout


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--metric", "ttft"], "only requests to an LLM have 'ttft'"),
        (["--metric", "latncy"], "did you mean 'latency'?"),
        (["--workload", "nobody"], "unknown workload 'nobody'"),
        (sets("run.warmup=1 h"), "no request arrives after the warm-up"),
        (
            sets("workloads=null", "deployments=null", "traffic.t={from: gpu0, to: gpu1, bytes: 1 GB}"),
            "only traffic",
        ),
    ],
)
def test_a_question_without_an_answer_is_refused(cli, servers, words, message):
    assert message in cli("explain", servers, *words, status=2).stderr


def test_the_output_fits_the_page_and_does_not_depend_on_the_threads(cli, servers):
    words = "explain", servers, *sets(straggler("a" * 60, "gpu2", 0.5), straggler("b", "gpu1", 0.7))
    one, three = (cli(*words, "-j", jobs, "-o", f"{jobs}.h5").stdout for jobs in (1, 3))
    assert one == three
    assert max(map(len, one.splitlines())) <= 100
    assert (cli.folder / "1.h5").read_bytes() == (cli.folder / "3.h5").read_bytes()
    rows = csv.DictReader(cli("export", "1.h5", "--table", "remedies").stdout.splitlines())
    remedies = json.loads(cli(*words, "--json").stdout)["remedies"]
    assert [(row["path"], float(row["p99_s"])) for row in rows] == [(r["path"], r["p99_s"]) for r in remedies]
