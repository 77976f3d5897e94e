"""Each engine leaves the KV cache what its own rule does, and what engines have logged at start-up."""

import json

import pytest

GIB = 2**30
H100 = 81559 * 2**20
# vLLM's limits on an H100, and the sort in the sampler of its releases of 2025.
LIMITS = {"max_batch": 1024, "max_tokens": 8192}
VLLM_2025 = {"base": "vllm", **LIMITS, "sampler_memory": "28 B", "memory_share": "90%"}


def check(cli, model, engine, status=0, **more):
    load = {"arrivals": "all_at_once", "requests": 1, "input_tokens": 10, "output_tokens": 1}
    deployment = {"model": model, "engine": engine, **more}
    cli.write(
        "s.yaml",
        json.dumps({"system": "h100-node", "deployments": {"d": deployment}, "workloads": {"w": load}}),
    )
    done = cli("check", "s.yaml", "--json", status=status)
    return json.loads(done.stdout)["deployments"]["d"]["memory"] if status == 0 else done.stderr


def test_each_rule_applies_the_share_to_its_own_part(cli):
    def parts(engine):
        memory = check(cli, "llama-3.1-8b", {"base": engine, "memory_share": "80%"})
        return (
            pytest.approx(memory["kv_cache_bytes"], rel=1e-3),
            memory["weight_bytes"],
            memory["reserved_bytes"],
        )

    cache, weights, reserved = parts("vllm")
    assert cache == 0.8 * H100 - weights - reserved
    assert parts("atom")[2] > reserved + 0.02 * H100
    cache, weights, reserved = parts("trtllm")
    assert cache == 0.8 * (H100 - weights - reserved)
    assert parts("sglang")[0] == 0.8 * (H100 - 1.2 * GIB) - weights


def test_sglang_works_out_its_own_share(cli):
    share = 1 - (512 + 1.5 * 8192 + 2 * 256 + 128) / 81559
    memory = check(cli, "llama-3.1-8b", "sglang", batching={"max_batch": 256})
    assert memory["kv_cache_bytes"] + memory["weight_bytes"] == pytest.approx(
        share * (H100 - 1.2 * GIB), rel=1e-4
    )


def test_larger_steps_and_batches_leave_less_for_the_cache(cli):
    usual = check(cli, "llama-3.1-8b", "vllm")["reserved_bytes"]
    for batching in ({"max_tokens": 32768}, {"max_batch": 4096}):
        assert check(cli, "llama-3.1-8b", "vllm", batching=batching)["reserved_bytes"] > usual + 2 * GIB


@pytest.mark.parametrize(
    ("model", "engine", "more", "logged_gib", "within_gib"),
    [
        ("llama-3.1-8b", {"base": "vllm", **LIMITS, "memory_share": "95%"}, {}, 58.11, 1),
        ("llama-3.1-8b", {"base": "vllm", **LIMITS, "memory_share": "95%"}, {"precision": "fp32"}, 42.80, 1),
        ("llama-3.1-8b", {"base": "vllm", **LIMITS, "memory_share": "95%"}, {"precision": "fp8"}, 64.61, 1),
        ("gpt-oss-120b", VLLM_2025 | {"memory_share": "95%"}, {}, 1.71, 1.5),
        (
            "qwen3-235b-a22b",
            VLLM_2025,
            {"precision": {"weights": "fp8"}, "parallel": {"tensor": 4}},
            8.11,
            1.5,
        ),
    ],
)
def test_the_cache_is_what_vllm_logged(cli, model, engine, more, logged_gib, within_gib):
    assert check(cli, model, engine, **more)["kv_cache_bytes"] / GIB == pytest.approx(
        logged_gib, abs=within_gib
    )


def test_gpt_oss_does_not_start_on_one_h100_under_the_vllm_of_2025(cli):
    assert "parallel.tensor: 2 would fit" in check(cli, "gpt-oss-120b", VLLM_2025, status=2)
