"""`explain` traces waits to the steps behind them, and tries each resource that holds a share of the tail."""

import shlex

import pytest


def sets(*changes):
    return [word for change in changes for word in ("--set", change)]


def by_path(found):
    return {remedy["path"]: remedy for remedy in found["remedies"]}


def shares(causes):
    return {cause: seconds / sum(causes.values()) for cause, seconds in causes.items() if seconds > 1e-9}


@pytest.fixture
def llm(cli):
    return cli.write(
        "llm.yaml",
        """
system: {preset: h100-node}
deployments:
  d: {model: llama-3.1-8b}
workloads:
  w:
    arrivals: {process: poisson, rate: 5/s}
    requests: 600
    input_tokens: {dist: uniform, min: 500, max: 1500}
    output_tokens: 50
""",
    )


@pytest.fixture
def server(cli):
    return cli.write(
        "server.yaml",
        """
system: {preset: mi300x-node}
deployments:
  d: {model: {service_time: 10 ms}}
workloads:
  w: {arrivals: {process: poisson, rate: 30/s}, requests: 2000}
""",
    )


LONG_PROMPTS = "workloads.w.input_tokens=8000"
CONVERSATIONS = (
    "workloads.w.conversation={turns: 5, gap: 10 s}",
    "workloads.w.arrivals={process: constant, rate: 0.15/s}",
    "workloads.w.input_tokens=1000",
)
POOLS = "deployments.d.pools={prefill: {replicas: 3}, decode: {replicas: 1}}"

# The path of the remedy for what is short, the metric, and the changes that make it short.
SHORTAGES = {
    "scale-up links": (
        "system.links.scale_up",
        "ttft",
        [
            "system={preset: helios, nodes: {switch: {count: 2}}}",
            "deployments.d.parallel.tensor=8",
            "deployments.d.model=llama-3.1-70b",
            "deployments.d.precision=fp8",
            LONG_PROMPTS,
            "workloads.w.arrivals.rate=2/s",
        ],
    ),
    "scale-out links": (
        "system.scale_out.per_device",
        "ttft",
        [
            "system.copies=2",
            "deployments.d.devices=[gpu7, gpu8]",
            "deployments.d.parallel.tensor=2",
            LONG_PROMPTS,
            "workloads.w.arrivals.rate=0.2/s",
        ],
    ),
    "host links": (
        "system.links.host",
        "latency",
        ["workloads.w.input_bytes=5 GB", "workloads.w.arrivals.rate=0.5/s", "workloads.w.output_tokens=5"],
    ),
    "several groups of one tier": (
        "system.links.left+system.links.right",
        "ttft",
        [
            "system={nodes: {gpu: {kind: accelerator, model: h100, count: 2}, hub: {kind: switch}}, links: {"
            "left: {from: gpu0, to: hub, bandwidth: 20 GB/s}, "
            "right: {from: gpu1, to: hub, bandwidth: 20 GB/s}}}",
            "deployments.d.parallel.tensor=2",
        ],
    ),
    "memory bandwidth": ("system.nodes.gpu.model.memory_bandwidth", "tpot", []),
    "compute": ("system.nodes.gpu.model.peak", "ttft", [LONG_PROMPTS, "workloads.w.arrivals.rate=1/s"]),
    "host cores": (
        "system.nodes.host.model.cores",
        "ttft",
        [
            "system.nodes.host.model.cores=1",
            "deployments.d.engine={base: vllm, request_overhead: 100 ms, front_ends: 8}",
        ],
    ),
    "a cache of a given size": ("deployments.d.kv_cache", "ttft", ["deployments.d.kv_cache.tokens=2000"]),
    "a cache that fills the HBM": (
        "deployments.d.kv_cache",
        "ttft",
        ["system.nodes.gpu.model.memory=20.6 GB"],
    ),
    "the decode pool's cache": (
        "deployments.d.kv_cache",
        "tpot",
        [POOLS, "deployments.d.pools.decode.kv_cache.tokens=2000", "workloads.w.arrivals.rate=2/s"],
    ),
    "a cache that evicts prefixes": (
        "deployments.d.kv_cache",
        "ttft",
        ["deployments.d.kv_cache.tokens=16000", *CONVERSATIONS],
    ),
    "an offload tier that evicts prefixes": (
        "deployments.d.kv_cache.offload.capacity",
        "ttft",
        ["deployments.d.kv_cache={tokens: 6000, offload: {to: host, capacity: 2 GB}}", *CONVERSATIONS],
    ),
    "kernel launches": (
        "deployments.d.engine.eager_launch",
        "itl",
        ["workloads.w.input_tokens=50", "deployments.d.engine={base: sglang, eager_launch: 200 us}"],
    ),
    "the engine's host time": (
        "deployments.d.engine",
        "tpot",
        [POOLS, "deployments.d.pools.decode.engine={base: vllm, step_overhead: 10 ms}"],
    ),
    "the batch limit": ("deployments.d.batching.max_batch", "ttft", ["deployments.d.batching.max_batch=3"]),
}


@pytest.mark.parametrize("name", SHORTAGES)
def test_what_is_short_is_tried_and_its_set_gives_the_promised_p99(cli, llm, name):
    path, metric, changes = SHORTAGES[name]
    found = cli.json("explain", llm, "--metric", metric, *sets(*changes))
    remedy = by_path(found)[path]
    assert remedy["helps"]
    assert remedy["p99_s"] < 0.9 * found["p99_s"]
    again = cli.json("run", llm, *sets(*changes, *remedy["set"]))
    assert again["workloads"]["w"][f"{metric}_s"]["p99"] == remedy["p99_s"]
    if "links" in name:
        assert max(link["peak_utilisation"] for link in found["tail_gathers"]["links"]) < 0.8
    tail = found["tail"]
    for wait in ("queue", "interference"):
        assert sum(tail[f"{wait}_by_cause_s"].values()) == pytest.approx(tail["causes_s"][wait], abs=1e-9)
    assert sum(tail["traced_causes_s"].values()) == pytest.approx(sum(tail["causes_s"].values()))


def test_a_resource_without_a_share_of_the_tail_is_not_tried(cli, llm):
    found = cli.json("explain", llm, "--metric", "tpot", *sets("deployments.d.engine=ideal"))
    assert not {remedy["kind"] for remedy in found["remedies"]} & {"links", "host_cores", "kv_cache"}


def test_a_remedy_keeps_the_rest_of_a_default_engine(cli, llm):
    words = llm, *sets("workloads.w.input_tokens=50")
    halved = by_path(cli.json("explain", *words, "--metric", "ttft"))["deployments.d.engine.eager_launch"]
    keys = [each.rsplit("engine.", 1)[1].replace("=", ": ") for each in halved["set"] if "engine." in each]
    written = cli.json("run", *words, *sets(f"deployments.d.engine={{{', '.join(keys)}}}"))
    assert written["workloads"]["w"]["ttft_s"]["p99"] == halved["p99_s"]


def test_small_kernels_gain_more_from_a_lower_fixed_cost_than_from_a_higher_peak(cli, server):
    words = server, *sets("deployments.d={model: bert-base, engine: ideal}", "workloads.w.input_tokens=16")
    remedies = by_path(cli.json("explain", *words))
    fixed = remedies["system.nodes.gpu.model.architecture.kernel_overhead"]
    assert fixed["p99_s"] < remedies["system.nodes.gpu.model.peak"]["p99_s"]
    assert (
        cli.json("run", *words, *sets(*fixed["set"]))["workloads"]["w"]["latency_s"]["p99"] == fixed["p99_s"]
    )


def test_a_queue_gets_the_causes_of_the_steps_ahead_while_it_waited(cli, server):
    assert shares(cli.json("explain", server)["tail"]["queue_by_cause_s"]) == pytest.approx({"compute": 1})
    # At a fifth of the speed the server falls behind, and a step is 10 ms of work and 40 ms of the fault.
    fault = "faults.f={kind: straggler, node: gpu0, factor: 0.2, at: 30 s}"
    queue = cli.json("explain", server, *sets(fault))["tail"]["queue_by_cause_s"]
    assert shares(queue) == pytest.approx({"compute": 0.2, "fault": 0.8})
    # The same, in half a second of the run: the healthy steps before and after it are not counted.
    brief = "faults.f={kind: straggler, node: gpu0, factor: 0.02, at: 30 s, for: 0.5 s}"
    assert shares(cli.json("explain", server, *sets(brief))["tail"]["queue_by_cause_s"])["fault"] > 0.4


def test_a_batch_window_is_no_steps_fault(cli, server):
    changes = "deployments.d={model: {batch_times: {8: 1 ms}}, batching: {window: 20 ms}}"
    found = cli.json(
        "explain", server, *sets(changes, "workloads.w.arrivals={process: constant, rate: 10/s}")
    )
    assert shares(found["tail"]["queue_by_cause_s"]) == pytest.approx({"queue": 1})
    assert found["best"] == "deployments.d.batching.window"
    assert found["remedies"][0]["p99_s"] == pytest.approx(0.011)


def test_a_queue_in_a_prefill_pool_is_traced_on_its_own_replica(cli, llm):
    changes = POOLS, "deployments.d.routing=round_robin", "deployments.d.engine=ideal"
    fault = "faults.f={kind: straggler, node: gpu1, factor: 0.04}"
    tail = cli.json("explain", llm, "--metric", "ttft", *sets(*changes, fault))["tail"]
    assert shares(tail["queue_by_cause_s"])["fault"] == pytest.approx(0.96, abs=3e-3)


def test_interference_is_what_others_prompts_add_and_not_what_a_step_costs_anyway(cli, llm):
    # Decoding is bound by memory, and the prefill that joins it by arithmetic.
    changes = LONG_PROMPTS, "workloads.w.arrivals.rate=0.5/s", "workloads.w.output_tokens=500"
    tail = cli.json("explain", llm, "--metric", "tpot", *sets(*changes))["tail"]
    assert tail["causes_s"]["memory"] > 2 * tail["causes_s"]["compute"]
    assert shares(tail["interference_by_cause_s"])["compute"] > 0.8


def test_steps_that_wait_for_kernel_launches_are_named(cli, llm):
    engine = "{base: vllm, eager_launch: 100 us, graph_prefill_tokens: 0}"
    changes = "workloads.w.input_tokens=50", f"deployments.d.engine={engine}"
    words = "explain", llm, *sets(*changes, "workloads.w.slo={tpot: {p99: 1 ms}}")
    found = cli.json(*words)
    assert shares(found["tail"]["interference_by_cause_s"])["host"] > 0.95
    assert found["best"] == "deployments.d.engine.eager_launch"
    assert found["verdict"].startswith("The bottleneck is the host's time to launch the kernels")
    report = cli(*words).stdout
    assert report.split("traced to what made those long\n")[1].splitlines()[1].split()[0] == "host"


def test_the_printed_set_of_a_device_survives_the_shell(cli, llm):
    words = llm, *sets(LONG_PROMPTS, "workloads.w.arrivals.rate=0.2/s")
    best = cli.json("explain", *words, "--metric", "ttft")["remedies"][0]
    assert best["kind"] == "compute"
    printed = cli("explain", *words, "--metric", "ttft").stdout.split("To apply the best remedy:")[1]
    assert shlex.split(printed.replace("\\\n", "")) == sets(*best["set"])


def test_links_go_before_other_accelerators_that_do_little_more(cli):
    rack = cli.write(
        "rack.yaml",
        """
system: {preset: helios, nodes: {switch: {count: 6}}}
deployments:
  d:
    model: deepseek-v3
    precision: {weights: fp4, kv: fp8, dispatch: bf16}
    exchange: {copies: expert}
    batching: {max_batch: 1024, max_tokens: 8192}
    pools:
      prefill: {replicas: 10, parallel: {data: 4, expert: 4}}
      decode: {replicas: 1, parallel: {data: 32, expert: 32}}
workloads:
  w:
    arrivals: {process: poisson, rate: 150/s}
    requests: 9000
    input_tokens: {dist: uniform, min: 6554, max: 8192}
    output_tokens: 10
    slo: {ttft: {p99: 1 s}}
""",
    )
    found = cli.json("explain", rack)
    assert (found["best"], found["remedies"][0]["slo_met"]) == ("system.links.scale_up", True)
    assert found["verdict"].startswith("The bottleneck is the bandwidth of the scale_up links")
    assert by_path(found)["system.nodes.gpu.model.peak"]["helps"]


def test_having_tried_nothing_it_does_not_say_that_nothing_helps(cli, server):
    found = cli.json(
        "explain", server, *sets("deployments.d.replicas=8", "workloads.w.slo={latency: {p99: 1 ms}}")
    )
    assert (found["remedies"], found["best"]) == ([], None)
    assert found["verdict"].startswith("No remedy could be tried")
    assert "nothing that was tried" not in found["verdict"]
