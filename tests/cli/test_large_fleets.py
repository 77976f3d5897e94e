"""Fleets too large for a processor's cache, whose state is prefetched."""

import pytest


@pytest.mark.parametrize("model", ["llama-3.1-8b", "{service_time: 200 ms}"])
@pytest.mark.parametrize("routing", ["round_robin", "least_loaded"])
def test_hundreds_of_replicas_give_the_same_times_without_shortcuts(cli, model, routing):
    scenario = cli.write(
        "s.yaml",
        f"""
        system: {{preset: h100-node, copies: 40}}
        deployments:
          d: {{model: {model}, replicas: 320, routing: {routing}}}
        workloads:
          w:
            arrivals: {{process: poisson, rate: 1500/s}}
            requests: 2000
            {"input_tokens: 300" if model.startswith("llama") else ""}
            {"output_tokens: {dist: uniform, min: 30, max: 90}" if model.startswith("llama") else ""}
        run: {{measure: whole}}
        """,
    )
    quick, plain = (cli.json("run", scenario, *more)["workloads"]["w"] for more in ([], ["--no-shortcuts"]))
    assert quick["completed"] == 2000
    assert quick["latency_s"] == plain["latency_s"]
