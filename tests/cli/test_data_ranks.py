import pytest

RANKS = "deployments.d={model: llama-3.1-8b, parallel: {tensor: 2, data: 4}}"
REPLICAS = "deployments.d={model: llama-3.1-8b, parallel: {tensor: 2}, replicas: 4}"
BUSY = "workloads.w.arrivals.rate=80/s"


@pytest.fixture
def run(cli):
    def ran(*changes, options=()):
        scenario = cli.write(
            "s.yaml",
            """
system: {preset: h100-node}
workloads:
  w:
    arrivals: {process: poisson, rate: 20/s}
    requests: 3000
    input_tokens: {dist: uniform, min: 100, max: 2000}
    output_tokens: {dist: uniform, min: 1, max: 200}
""",
        )
        return cli.json("run", scenario, *(f"--set={change}" for change in changes), *options)

    return ran


@pytest.mark.parametrize("pipeline", [1, 2])
def test_a_dense_models_ranks_serve_as_replicas_do(run, pipeline):
    shape = [f"deployments.d.parallel.pipeline={pipeline}", f"deployments.d.parallel.tensor={2 // pipeline}"]
    ranks, replicas = (run(layout, BUSY, *shape) for layout in (RANKS, REPLICAS))
    for metric in ("ttft_s", "tpot_s"):
        expected = replicas["workloads"]["w"][metric]["p50"]
        assert ranks["workloads"]["w"][metric]["p50"] == pytest.approx(expected, rel=0.05)
    for figure in ("utilisation", "mean_batch"):
        assert ranks["deployments"]["d"][figure] == pytest.approx(
            replicas["deployments"]["d"][figure], rel=0.05
        )


def test_a_slow_device_holds_up_other_ranks_only_if_they_share_experts(run):
    def slowdown(model):
        changes = [RANKS, f"deployments.d.model={model}", "workloads.w.requests=300"]
        slow = "faults.f={kind: straggler, node: gpu7, factor: 0.25}"
        healthy, faulty = (run(*changes, *more)["workloads"]["w"]["tpot_s"]["p50"] for more in ([], [slow]))
        return faulty / healthy

    assert slowdown("llama-3.1-8b") < 1.1
    assert slowdown("mixtral-8x7b") > 2


def test_ranks_keep_the_invariants_and_need_no_shortcuts(run):
    changes = [RANKS, BUSY, "workloads.w.requests=500", "deployments.d.kv_cache.tokens=4000"]
    changes.append("workloads.w.prefix={tokens: 500, count: 6}")
    quick, plain = (run(*changes, options=options) for options in ([], ["--audit", "--no-shortcuts"]))
    assert quick["deployments"]["d"]["preemptions"] > 0
    assert quick["simulated_s"] == plain["simulated_s"]
    assert quick["workloads"]["w"]["latency_s"] == plain["workloads"]["w"]["latency_s"]
