"""One-pass models on the command line, and the answers of their examples."""

import pytest


@pytest.fixture
def examples(project_root):
    return project_root / "scenarios" / "one-pass"


def p99_by_case(cli, scenario):
    points = cli.json("sweep", scenario)["points"]
    return {point["case"]: point["result"]["workloads"]["users"]["latency_s"]["p99"] for point in points}


def test_fusing_and_then_fp8_shorten_the_encoders_tail(cli, examples):
    p99 = p99_by_case(cli, examples / "encoder.yaml")
    assert p99["fused_fp8"] < p99["fused"] < p99["unfused"]


def test_tables_cost_more_the_further_away_they_are(cli, examples):
    p99 = p99_by_case(cli, examples / "recommender.yaml")
    assert p99["hbm"] < p99["pool_with_hot_set"] < p99["host"] < p99["pool"]


def test_check_shows_the_memory_and_a_full_batch(cli, examples):
    plan = cli.json("check", examples / "encoder.yaml")["deployments"]["encoder"]
    batch = plan["full_batch"]
    assert plan["model"] == "bert-large"
    assert plan["memory"]["weight_bytes"] == 2 * 335_141_888
    assert sum(batch["causes_s"].values()) == pytest.approx(batch["time_s"])
    assert plan["capacity_per_s"] == pytest.approx(16 / batch["time_s"])
    assert "670 MB of weights" in cli("check", examples / "encoder.yaml").stdout


def test_every_one_pass_model_runs_on_every_device(cli, examples):
    catalog = cli.json("catalog")
    models = {name: entry["values"] for name, entry in catalog["models"].items() if "ops" in entry["values"]}
    assert len(models) >= 4
    for name, values in models.items():
        tokens = ", input_tokens: 64" if "context" in values else ""
        points = cli.json(
            "sweep",
            examples / "encoder.yaml",
            *("--set", "sweep=null"),
            *("--set", f"deployments.encoder={{model: {name}, precision: int4}}"),
            *("--set", f"workloads.users={{arrivals: all_at_once, requests: 5{tokens}}}"),
            *("--vary", f"system.nodes.gpu.model=[{', '.join(catalog['devices'])}]"),
        )["points"]
        done = [point.get("error") or point["result"]["workloads"]["users"]["completed"] for point in points]
        assert done == [5] * len(catalog["devices"]), name


def test_the_catalog_shows_a_models_operators_and_their_source(cli):
    page = cli("catalog", "models", "resnet50").stdout
    assert "op: conv" in page
    assert "pytorch/vision" in page
    assert max(map(len, page.splitlines())) < 160


def test_an_engine_key_for_llms_is_refused(cli, examples):
    change = "deployments.encoder.engine={base: pytorch, gemm_speed: 10%}"
    done = cli("check", examples / "encoder.yaml", "--set", change, status=2)
    assert "'gemm_speed' has no effect on a one-pass model" in done.stderr


@pytest.mark.parametrize("precision", ["bf16", "fp8", "fp4"])
def test_a_narrow_convolution_still_moves_wide_activations(cli, precision):
    scenario = f"""
system: h100-node
deployments:
  d: {{model: {{ops: [{{op: conv, input: [64, 2048, 2048], filter: [64, 1, 1]}}]}}, precision: {precision}}}
workloads:
  w: {{arrivals: all_at_once, requests: 1}}
"""
    tail = cli.json("run", cli.write("conv.yaml", scenario))["workloads"]["w"]["tail"]["latency_s"]
    assert tail["compute"] + tail["memory"] > 2 * 64 * 2048 * 2048 * 2 / 3.35e12  # In and out, at 2 bytes.
