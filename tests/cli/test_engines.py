"""The engines' behaviour, as a scenario shows it."""

import csv

import pytest
import yaml

LLAMA = {"model": "llama-3.1-8b"}
WIDE = {"model": "deepseek-v3", "parallel": {"data": 8, "expert": 8}}


def at_once(requests, prompt, answer):
    return {"arrivals": "all_at_once", "requests": requests, "input_tokens": prompt, "output_tokens": answer}


def clients(count, prompt=1000, answer=100):
    return {
        "arrivals": {"process": "closed_loop", "clients": count},
        "requests": 8 * count,
        "input_tokens": prompt,
        "output_tokens": {"dist": "uniform", "min": answer // 2, "max": answer},
    }


def ideal(**keys):
    return {"base": "ideal", **keys}


@pytest.fixture
def scenario(cli):
    def write(deployment, workload, system="h200-node"):
        keys = {"system": system, "deployments": {"d": deployment}, "workloads": {"w": workload}}
        return cli.write("s.yaml", yaml.safe_dump({**keys, "run": {"measure": "whole"}}))

    return write


@pytest.fixture
def run(cli, scenario):
    def result(*arguments):
        found = cli.json("run", scenario(*arguments), "--audit")
        return {**found["workloads"]["w"], **next(iter(found["deployments"].values()))}

    return result


@pytest.fixture
def resolved(cli, scenario):
    def deployment(*arguments):
        return yaml.safe_load(cli("check", scenario(*arguments), "--resolved").stdout)["deployments"]["d"]

    return deployment


def test_the_wait_for_a_decode_slot_is_before_the_first_token(run):
    def pooled(slots):
        pools = {"decode": {"batching": {"max_batch": slots}}}
        return run({**LLAMA, "pools": pools}, at_once(32, 100, 200))

    roomy, starved = pooled(32), pooled(2)
    assert starved["ttft_s"]["p99"] > 10 * roomy["ttft_s"]["p99"]
    assert starved["tpot_s"]["p99"] < 1.1 * roomy["tpot_s"]["p99"]


def test_the_proxy_and_the_relay_add_to_ttft_and_not_to_tpot(run):
    def pooled(**keys):
        return run({**LLAMA, "engine": ideal(**keys), "pools": {}}, at_once(1, 100, 10))

    bare, slow = pooled(), pooled(proxy_overhead="30 ms", relay_latency="5 ms")
    assert slow["ttft_s"]["max"] - bare["ttft_s"]["max"] == pytest.approx(0.035)
    assert slow["tpot_s"]["max"] == pytest.approx(bare["tpot_s"]["max"])


def test_a_front_end_process_takes_one_request_at_a_time(run):
    def last_ttft(**keys):
        return run({**LLAMA, "engine": ideal(request_overhead="50 ms", **keys)}, at_once(8, 1, 1))["ttft_s"][
            "max"
        ]

    assert [last_ttft(), last_ttft(front_ends=2), last_ttft(front_ends=1)] == pytest.approx(
        [0.05, 0.2, 0.4], abs=0.012
    )


def test_streaming_limits_the_tokens_of_a_front_end_unless_they_go_in_chunks(run):
    def streamed(interval):
        engine = ideal(front_ends=1, chunk_overhead="1 ms", stream_interval=interval)
        return run({**LLAMA, "engine": engine}, at_once(50, 10, 101))

    each, chunks = streamed(1), streamed(20)
    assert each["itl_s"]["p50"] == pytest.approx(0.05)
    assert chunks["tpot_s"]["p50"] < 0.01
    assert chunks["itl_s"]["mean"] == pytest.approx(20 * chunks["tpot_s"]["mean"], rel=0.02)


@pytest.mark.parametrize(
    ("keys", "more_steps"), [({"async_scheduling": True}, 1), ({"receive_interval": 21}, 10)]
)
def test_a_busy_engine_sees_a_request_some_steps_late(cli, keys, more_steps):
    def late_arrivals(**engine):
        workloads = {
            "busy": at_once(1, 1, 100_000),
            "w": {
                "arrivals": {"process": "poisson", "rate": "0.5/s"},
                "requests": 200,
                "input_tokens": 1,
                "output_tokens": 1,
            },
        }
        deployment = {
            **LLAMA,
            "engine": ideal(step_overhead="1 s", **engine),
            "kv_cache": {"prefix_cache": False},
        }
        text = yaml.safe_dump(
            {"system": "h200-node", "deployments": {"d": deployment}, "workloads": workloads}
        )
        return cli.json("run", cli.write("s.yaml", text))["workloads"]["w"]["ttft_s"]["mean"]

    assert late_arrivals(**keys) - late_arrivals() == pytest.approx(more_steps, rel=0.15)


def test_scheduling_hides_behind_the_devices_only_when_asynchronous(run):
    def step(overhead, overlapped):
        engine = ideal(schedule_overhead=overhead, async_scheduling=overlapped)
        return run({**LLAMA, "engine": engine}, at_once(1, 1, 20))["itl_s"]["p50"]

    device = step("0 s", False)
    assert step("2 ms", False) == pytest.approx(device + 0.002, rel=0.01)
    assert step("2 ms", True) == pytest.approx(device, rel=0.01)
    assert step("50 ms", True) == pytest.approx(0.05, rel=0.01)


def test_small_prompts_have_piecewise_graphs_and_large_batches_none(run):
    engine = ideal(
        eager_launch="1 ms", piecewise_launch="1 ms", graph_prefill_tokens=512, graph_max_batch=600
    )

    def served(*workload):
        return run({**LLAMA, "engine": engine, "batching": {"max_batch": 1000}}, at_once(*workload))

    assert served(1, 512, 1)["ttft_s"]["max"] == pytest.approx(0.032, rel=0.01)
    assert served(1, 513, 1)["ttft_s"]["max"] > 0.2
    assert served(600, 1, 20)["itl_s"]["p50"] < 0.03 < 0.2 < served(601, 1, 20)["itl_s"]["p50"]


def test_a_padded_batch_takes_the_products_time_of_its_graph(run):
    def step(batch, **keys):
        deployment = {**LLAMA, "engine": ideal(**keys), "batching": {"max_batch": 1024}}
        return run(deployment, at_once(batch, 1, 4))["itl_s"]["p50"]

    assert 1.5 * step(300) < step(300, graph_sizes=[256, 1024]) < step(1024)


@pytest.mark.parametrize(
    ("engine", "system", "more", "limits"),
    [
        ("vllm", "h100-node", {}, (1024, 8192)),
        ("vllm", "mi355x-node", {}, (1024, 16384)),
        ("vllm", "mi355x-node", {"software": "2025-12-01"}, (1024, 8192)),
        ("vllm", "mi250-node", {}, (256, 2048)),
        ({"base": "vllm", "max_tokens": 999}, "mi355x-node", {}, (1024, 999)),
        ("sglang", "mi355x-node", WIDE, (512, 2048)),
        ({"base": "sglang", "max_batch": 32}, "mi355x-node", WIDE, (32, 2048)),
        ("sglang", "mi355x-node", {"parallel": {"data": 8}}, (4096, 16384)),
        ("sglang", "h200-node", {"speculation": {"tokens": 2, "acceptance": 0.8}}, (48, 8192)),
        ("atom", "mi355x-node", {}, (512, 16384)),
    ],
)
def test_default_limits_follow_the_device_the_release_and_the_layout(resolved, engine, system, more, limits):
    batching = resolved({**LLAMA, "engine": engine, **more}, at_once(1, 1, 1), system)["batching"]
    assert (batching["max_batch"], batching["max_tokens"]) == limits


def test_with_a_full_cache_vllm_preempts_most_and_tensorrt_llm_never(run):
    def preemptions(engine):
        return run({**LLAMA, "engine": engine, "kv_cache": {"tokens": 20_000}}, at_once(64, 200, 2000))[
            "preemptions"
        ]

    assert preemptions("vllm") > preemptions("sglang") >= preemptions("trtllm") == 0


def test_an_offload_tier_does_not_make_preemption_swap(resolved):
    cache = {"offload": {"to": "host", "capacity": "100 GB"}}
    assert resolved({**LLAMA, "kv_cache": cache}, at_once(1, 1, 1))["kv_cache"]["preemption"] == "recompute"


def test_prompts_first_stalls_decoding_for_a_whole_prompt(run):
    def longest_gap(engine):
        deployment = {**LLAMA, "engine": engine, "batching": {"max_tokens": 1024}}
        return run(deployment, clients(4, prompt=8000))["itl_s"]["max"]

    assert longest_gap("sglang") > 4 * longest_gap({"base": "sglang", "prompts_first": False})


def test_atom_holds_prompts_under_data_parallel_attention(run):
    def served(engine):
        return run({**WIDE, "engine": engine}, clients(64, answer=600), "mi355x-node")

    held, eager = served("atom"), served({"base": "atom", "prefill_hold_steps": 0})
    assert held["ttft_s"]["p50"] > 2 * eager["ttft_s"]["p50"]
    assert held["tpot_s"]["mean"] < 0.9 * eager["tpot_s"]["mean"]


def test_a_pipeline_overlaps_a_prompts_chunks_and_shares_its_cache(cli, scenario, run):
    def deployment(stages):
        return {
            "model": "llama-3.1-70b",
            "precision": "fp8",
            "engine": "ideal",
            "parallel": {"pipeline": stages},
        }

    def ttft(stages):
        return run(deployment(stages), at_once(1, 8 * 8192, 1))["ttft_s"]["max"]

    # Eight equal chunks would take (8 + 3) / 4 of one's time.
    assert ttft(4) / ttft(1) == pytest.approx(11 / 32, rel=0.1)
    tight = {**deployment(4), "kv_cache": {"tokens": 64_000}}
    memory = cli.json("check", scenario(tight, at_once(1, 1, 1)))["deployments"]["d"]["memory"]
    assert memory["longest_request_tokens"] > 64_000


def test_a_full_pipeline_goes_at_its_slowest_stages_pace(run):
    def step(stages, batch):
        model = {"base": "llama-3.1-70b", "layers": 5, "vocab": 100}
        deployment = {"model": model, "engine": "ideal", "parallel": {"pipeline": stages}}
        return run(deployment, at_once(batch, 1, 9))["itl_s"]["p50"]

    assert step(4, 1) == pytest.approx(step(1, 1), rel=0.02)
    assert step(4, 4) == pytest.approx(step(1, 1) * 4 * 2 / 5, rel=0.02)


def test_two_batch_overlap_hides_a_slow_exchange_and_leaves_small_steps_alone(run):
    def ttft(overlap, prompt):
        layout = {"parallel": {"data": 16, "expert": 16}, "batching": {"max_tokens": 8192}}
        deployment = {"model": "deepseek-v3", "engine": "sglang", "overlap": overlap, **layout}
        return run(deployment, at_once(16, prompt, 1), {"preset": "h200-node", "copies": 2})["ttft_s"]["max"]

    assert ttft("two_batch", 8000) < 0.95 * ttft("none", 8000)
    assert ttft("two_batch", 400) == ttft("none", 400)


def test_a_streamed_cache_leaves_only_its_last_chunk_to_wait_for(run):
    def hand_off(streams):
        deployment = {
            **LLAMA,
            "engine": ideal(streams_cache=streams),
            "batching": {"max_tokens": 4096},
            "pools": {},
        }
        return run(deployment, at_once(1, 8 * 4096, 2))["tail"]["ttft_s"]["fabric"]

    assert hand_off(True) == pytest.approx(hand_off(False) / 8, rel=0.15)


@pytest.mark.parametrize(("method", "spread"), [("mtp", 0.35), ("eagle3", 1)])
def test_a_drafter_takes_memory_and_a_step_yields_the_accepted_length(cli, scenario, run, method, spread):
    plain = {"model": "deepseek-v3", "parallel": {"tensor": 8}}
    speculation = {"method": method, "tokens": 3, "accepted_length": 2.5, "acceptance_spread": spread}
    drafting = {**plain, "speculation": speculation}

    def weights(deployment):
        return cli.json("check", scenario(deployment, at_once(1, 1, 1)))["deployments"]["d"]["memory"][
            "weight_bytes"
        ]

    assert 1.001 < weights(drafting) / weights(plain) < 1.03
    result = run(drafting, at_once(200, 1, 2000))
    assert result["itl_s"]["mean"] / result["tpot_s"]["mean"] == pytest.approx(2.5, rel=0.04)


def test_requests_differ_in_their_acceptance_which_widens_the_tail(run):
    def tail(spread):
        speculation = {"tokens": 3, "accepted_length": 2.5, "acceptance_spread": spread}
        tpot = run({**LLAMA, "speculation": speculation}, at_once(200, 1, 2000))["tpot_s"]
        return tpot["p99"] / tpot["p50"]

    assert tail(0) < 1.07 < 1.1 < tail(0.35)


def test_software_gets_quicker_with_age_and_most_on_a_new_device(run):
    def tpot(system, software):
        deployment = {
            "model": "llama-3.1-70b",
            "precision": "fp8",
            "parallel": {"tensor": 2},
            "software": software,
        }
        return run(deployment, at_once(8, 1000, 50), system)["tpot_s"]["mean"]

    dated = [tpot("helios", software) for software in ("2026-08-01", "latest", "2027-06-01", "mature")]
    assert dated == sorted(dated, reverse=True)
    assert dated[1] / dated[3] > 1.15 > tpot("h100-node", "latest") / tpot("h100-node", "mature") >= 1


def test_a_run_on_young_software_shows_the_projection_too(cli, scenario):
    def report(system, **keys):
        return cli("run", scenario({**LLAMA, **keys}, at_once(4, 100, 10), system)).stdout

    assert "mature, projected" in report("helios")
    assert "mature, projected" not in report("h100-node") + report("helios", software="latest")
    assert "its software is a projection" in report("helios", software="mature")


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"software": "15/03/2026"}, "software: expected latest, mature, or a date"),
        ({"software": "2026-02-30"}, "software: expected latest, mature, or a date"),
        ({"software": "2020-01-01"}, "when hopper was launched"),
        ({"engine": "ideal", "runtime": "cuda-hopper"}, "'runtime' has no effect"),
        ({"engine": {"base": "vllm", "cases": {"a": {"when": {}, "set": {"max_tokns": 1}}}}}, "max_tokens"),
        (
            {"engine": {"cases": {"a": {"when": {"speculation": True}, "set": {"step_overhead": "banana"}}}}},
            "step_overhead",
        ),
        ({"model": "resnet50", "engine": {"cases": {"a": {"when": {}, "set": {}}}}}, "'cases' has no effect"),
        ({"speculation": {"tokens": 2}}, "needs 'acceptance' or 'accepted_length'"),
        ({"speculation": {"tokens": 2, "accepted_length": 3.5}}, "accepted_length: is above 3"),
        ({"speculation": {"tokens": 2, "acceptance": 0.5, "method": "mtp"}}, "has no MTP layer"),
    ],
)
def test_a_bad_setting_is_a_located_error(cli, scenario, keys, message):
    problem = cli("run", scenario({**LLAMA, **keys}, at_once(1, 1, 1)), status=2).stderr
    assert "s.yaml:" in problem
    assert message in problem


@pytest.mark.parametrize(
    ("keys", "idle"),
    [
        ({"engine": {"base": "sglang", "eager_launch": "5 ms"}}, "eager_launch"),
        ({"engine": {"base": "vllm", "prefill_hold_fill": "50%"}}, "prefill_hold_fill"),
        ({"engine": {"base": "vllm", "prefill_hold_steps": 5}, "pools": {}}, "prefill_hold_steps"),
        ({"engine": "ideal", "software": "2026-01-01"}, "software"),
    ],
)
def test_a_setting_that_cannot_act_gets_a_warning(cli, scenario, keys, idle):
    assert f"{idle}: has no effect" in cli("check", scenario({**LLAMA, **keys}, at_once(1, 1, 1))).stderr


def test_a_case_outranks_the_keys_that_it_inherits_from_a_users_entry(cli, scenario):
    (cli.folder / "mine/engines").mkdir(parents=True)
    cli.write("mine/engines/own.yaml", "base: vllm\nstep_overhead: 100 us\n")
    engine = {"base": "own", "cases": {"slow": {"when": {}, "set": {"step_overhead": "50 ms"}}}}
    found = cli.json("run", scenario({**LLAMA, "engine": engine}, at_once(1, 1, 9)), "--catalog", "mine")
    assert found["workloads"]["w"]["tpot_s"]["max"] > 0.05


def test_a_pipeline_that_runs_one_request_at_a_time_gains_nothing_from_a_queue(run):
    deployment = {**LLAMA, "engine": "ideal", "parallel": {"pipeline": 4}, "batching": {"max_batch": 1}}
    alone, queued = (run(deployment, at_once(count, 32_768, 1))["latency_s"]["max"] for count in (1, 4))
    assert queued == pytest.approx(4 * alone, rel=0.01)


def test_a_stated_cache_may_take_what_the_engines_share_withholds(cli, scenario):
    def tokens(status=0, **keys):
        file = scenario(
            {**LLAMA, "engine": {"base": "vllm", "memory_share": "50%"}, **keys}, at_once(1, 1, 1)
        )
        return cli("check", file, "--json", status=status)

    assert '"kv_cache_tokens":800000' in tokens(kv_cache={"tokens": 800_000}).stdout.replace(" ", "")
    assert "leave room for" in tokens(2, kv_cache={"tokens": 1_100_000}).stderr


def test_large_decode_batches_draw_the_power_limit(cli, scenario):
    def watts(batch):
        file = scenario({**LLAMA, "engine": "ideal"}, at_once(batch, 600, 800), "h100-node")
        cli("run", file, "-o", "power.h5")
        rows = csv.DictReader(cli("export", "power.h5", "--table", "devices").stdout.splitlines())
        samples = [float(row["power_w"]) for row in rows if row["device"] == "gpu0"]
        return samples[len(samples) * 3 // 4]

    # As a real H100 did.
    assert [watts(16), watts(64), watts(256)] == pytest.approx([515, 632, 693], rel=0.06)


def test_a_cold_start_stalls_the_first_prompts_once(run):
    def ttft(**keys):
        return run({**LLAMA, "engine": ideal(first_use_stall="2 s"), **keys}, clients(4))["ttft_s"]

    warm, cold = ttft(), ttft(cold_start=True)
    assert cold["max"] == pytest.approx(warm["max"] + 2)
    assert cold["mean"] == pytest.approx(warm["mean"] + 2 * 4 / 32)


def test_no_lead_in_hides_a_cold_start(cli, scenario):
    file = scenario({**LLAMA, "engine": ideal(first_use_stall="2 s"), "cold_start": True}, clients(4))
    assert cli.json("run", file, "--set", "run.measure=steady")["workloads"]["w"]["ttft_s"]["max"] > 2


@pytest.mark.parametrize("key", ["first_use_stall", "handoff_host_overhead"])
def test_a_cost_that_the_deployment_never_pays_is_named(cli, scenario, key):
    file = scenario({**LLAMA, "engine": ideal(**{key: "1 s"})}, at_once(1, 10, 2))
    assert f"{key}: has no effect" in cli("check", file).stderr


def test_each_prompt_of_a_step_costs_host_time(run):
    def ttft(overhead):
        return run({**LLAMA, "engine": ideal(prompt_overhead=overhead)}, at_once(8, 100, 2))["ttft_s"]["max"]

    # The idle time lets the clock rise a little.
    assert ttft("1 s") - ttft("0 s") == pytest.approx(8, rel=1e-3)


def hand_off_wait(run, overhead, workload):
    """What that host time for each hand-off adds to the longest TTFT, with four prefill ranks."""

    def ttft(each):
        pools = {"prefill": {"parallel": {"data": 4, "expert": 4}}}
        deployment = {"model": "qwen3-30b-a3b", "engine": ideal(handoff_host_overhead=each), "pools": pools}
        return run(deployment, workload)["ttft_s"]["max"]

    return ttft(overhead) - ttft("0 s")


def test_a_prefill_replica_hands_off_the_prompts_of_all_its_ranks_in_turn(run):
    assert hand_off_wait(run, "10 ms", at_once(8, 100, 2)) == pytest.approx(8 * 0.01)


def test_a_short_prompt_among_long_ones_is_one_hand_off(cli, run):
    cli.write("t.csv", "arrival_s,input_tokens,output_tokens\n" + "0,2000,2\n" * 3 + "0,10,2\n")
    trace = {"arrivals": {"process": "trace", "file": "t.csv"}}
    assert hand_off_wait(run, "1 s", trace) == pytest.approx(4, rel=0.01)


def test_ranks_that_take_turns_ignore_their_load(cli, run):
    rows = "".join(f"{index},100,{2000 if index % 2 == 0 else 2}\n" for index in range(4))
    cli.write("t.csv", "arrival_s,input_tokens,output_tokens\n" + rows)

    def longest_wait(in_turn):
        engine = ideal(round_robin_ranks=in_turn, step_overhead="5 ms")
        deployment = {**LLAMA, "engine": engine, "parallel": {"data": 2}, "batching": {"max_batch": 1}}
        return run(deployment, {"arrivals": {"process": "trace", "file": "t.csv"}})["ttft_s"]["mean"]

    # In turn, the second long answer queues behind the first, and the short ones never wait.
    assert longest_wait(True) != pytest.approx(longest_wait(False), rel=0.05)


@pytest.mark.parametrize(
    ("key", "model", "acts"),
    [
        ("expert_8bit_speed", WIDE, True),
        ("expert_block_speed", WIDE, True),
        ("expert_block_speed", {"model": "mixtral-8x7b", "precision": "fp8"}, False),
        ("expert_row_speed", WIDE, True),
    ],
)
def test_an_experts_speed_acts_on_its_own_formats(run, key, model, acts):
    def ttft(speed):
        return run({**model, "runtime": {"base": "cuda-hopper", key: speed}}, at_once(1, 4000, 1))["ttft_s"][
            "max"
        ]

    assert (ttft("2%") > 1.1 * ttft("50%")) == acts


def test_an_eager_step_waits_for_the_host_to_launch_its_sparse_layers(run):
    def ttft(launch):
        runtime = {"base": "cuda-hopper", "sparse_launch": launch, "launch_cost": 1}
        deployment = {
            "model": "deepseek-v3.2",
            "parallel": {"tensor": 8},
            "engine": "trtllm",
            "runtime": runtime,
        }
        return run(deployment, at_once(1, 100, 1))["ttft_s"]["max"]

    assert ttft("20 ms") - ttft("10 ms") == pytest.approx(61 * 0.01, rel=0.01)


def test_a_shared_expert_costs_its_bytes_and_no_kernel_of_its_own(run):
    def step(shared):
        model = {"base": "qwen3-30b-a3b", "shared_experts": shared}
        return run({"model": model, "engine": "ideal"}, at_once(1, 10, 3))["itl_s"]["p50"]

    reading = 3 * 2048 * 768 * 2 / 4.8e12
    # Two products of their own would add over 5 us; its gate is half a kernel.
    assert reading < (step(1) - step(0)) / 48 < reading + 3e-6


def test_a_case_can_be_for_block_scales_or_a_backend(resolved):
    cases = {
        "blocks": {"when": {"block_scales": True}, "set": {"relay_latency": "7 ms"}},
        "own": {"when": {"moe_backend": "own"}, "set": {"relay_latency": "9 ms"}},
    }

    def relay(model, **keys):
        deployment = {**model, "engine": ideal(cases=cases, **keys)}
        return resolved(deployment, at_once(1, 10, 2))["engine"]["relay_latency"]

    assert relay({**LLAMA, "precision": "fp8"}) == "0 s"
    assert relay(WIDE) == "7 ms"
    assert relay(WIDE, moe_backend="OWN") == "9 ms"


@pytest.mark.parametrize(
    ("model", "engine", "problem"),
    [
        (WIDE, {"base": "vllm"}, "only its usual backend"),
        (WIDE, {"moe_backend": "marlin"}, "no figures for 'marlin'"),
        (LLAMA, {}, "a model without experts"),
        ({"model": "resnet50"}, {"base": "pytorch"}, "a one-pass model"),
        (WIDE, {"cases": {"own": {"when": {}, "set": {"moe_backend": "trtllm"}}}}, "cannot depend on a case"),
    ],
)
def test_a_backend_that_would_change_nothing_is_refused(cli, scenario, model, engine, problem):
    file = scenario(
        {**model, "engine": {"base": "trtllm", "moe_backend": "trtllm", **engine}}, at_once(1, 10, 2)
    )
    assert problem in cli("check", file, status=2).stderr


def test_a_backend_beside_every_key_that_it_sets_is_refused(cli, scenario):
    file = scenario({**WIDE, "engine": "trtllm"}, at_once(1, 10, 2))
    file = cli.write("resolved.yaml", cli("check", file, "--resolved").stdout)
    done = cli("check", file, "--set", "deployments.d.engine.moe_backend=trtllm", status=2)
    assert "states every key" in done.stderr


def test_pools_that_inherit_a_backend_run_the_same_once_resolved(cli, scenario):
    engine = {"base": "trtllm", "moe_backend": "trtllm"}
    pooled = {"model": "qwen3-30b-a3b", "engine": engine, "pools": {"prefill": {"replicas": 2}}}
    file = scenario(pooled, at_once(1, 10, 2))
    stored = cli.write("resolved.yaml", cli("check", file, "--resolved").stdout)
    assert cli.json("run", stored)["workloads"] == cli.json("run", file)["workloads"]


def test_pools_inherit_a_backend_without_a_warning(cli, scenario):
    engine = {"base": "trtllm", "moe_backend": "trtllm"}
    deployment = {"model": "qwen3-30b-a3b", "engine": engine, "pools": {"prefill": {"replicas": 2}}}
    assert cli("check", scenario(deployment, at_once(1, 10, 2))).stderr == ""


def test_a_cold_decode_pool_alone_is_named(cli, scenario):
    file = scenario({**LLAMA, "pools": {"decode": {"cold_start": True}}}, at_once(1, 10, 2))
    assert "cold_start: has no effect" in cli("check", file).stderr


@pytest.mark.parametrize("of_engine", [True, False])
def test_a_users_band_has_separate_ends(cli, scenario, of_engine):
    ends = dict.fromkeys(("latency", "ttft", "tpot", "itl"), (0.5, 4))
    band = {**ends, **{f"{name}_tail": 8 for name in ends}, "throughput": 2}
    bands = {"engines": {"vllm": {"sweep": band}}} if of_engine else {"sweep": band}
    cli.write("own/errors/serving.yaml", yaml.safe_dump({"base": "serving", **bands}))
    file = scenario({"model": "llama-3.1-70b", "parallel": {"tensor": 2}}, at_once(4, 100, 10))
    tpot = cli.json("run", file, "--catalog", "own")["workloads"]["w"]["tpot_s"]
    assert tpot["band90"]["mean"] == pytest.approx([tpot["mean"] / 2, tpot["mean"] * 4])
    # No real p99 is below its median, however wide the tail's band is.
    assert tpot["band90"]["p99"] == pytest.approx([tpot["p50"] / 2, tpot["p99"] * 8])


@pytest.mark.parametrize("rate", [0.3, 2, 5])
def test_under_an_open_loop_no_tails_band_starts_below_the_medians(cli, scenario, rate):
    ends = dict.fromkeys(("latency", "ttft", "tpot", "itl"), (0.5, 4))
    band = {**ends, **{f"{name}_tail": 8 for name in ends}, "throughput": (0.5, 1)}
    cli.write("own/errors/serving.yaml", yaml.safe_dump({"base": "serving", "sweep": band}))
    load = {**at_once(2000, 1000, 100), "arrivals": {"process": "poisson", "rate": f"{rate}/s"}}
    file = scenario({"model": "llama-3.1-70b", "parallel": {"tensor": 2}}, load)
    result = cli.json("run", file, "--catalog", "own")["workloads"]["w"]
    for name in ends:
        bands = result[f"{name}_s"]["band90"]
        assert bands["p99"][0] >= bands["p50"][0], name


def test_the_band_widens_with_what_was_not_measured(run):
    def width(system, **keys):
        deployment = {"model": "llama-3.1-70b", "precision": "fp8", "parallel": {"tensor": 2}, **keys}
        result = run(deployment, at_once(4, 100, 10), system)
        low, high = result["tpot_s"]["band90"]["mean"]
        assert low < result["tpot_s"]["mean"] < high
        return high / low, result["calibration"]

    measured, word = width("h200-node")
    assert word == "calibrated"
    for other, word in (
        width("gb300-nvl72"),
        width("h200-node", model="qwen3-32b"),
        width("h200-node", parallel={"pipeline": 2}),
        width("h200-node", engine="sglang"),
    ):
        assert (other > measured, word) == (True, "extrapolated")
    assert width("helios", software="mature")[0] > width("helios")[0] > measured


def test_a_verdict_is_in_doubt_where_the_band_holds_the_limit(cli, scenario, run):
    workload = at_once(4, 100, 10)
    p99 = run(LLAMA, workload)["tpot_s"]["p99"]
    for times, met, in_doubt in (
        (0.1, False, False),
        (0.95, False, True),
        (1.05, True, True),
        (10, True, False),
    ):
        limited = {**workload, "slo": {"tpot": {"p99": f"{times * p99} s"}}}
        (verdict,) = run(LLAMA, limited)["slo"]
        assert (verdict["met"], verdict["in_doubt"]) == (met, in_doubt)
        assert ("in doubt" in cli("run", scenario(LLAMA, limited)).stdout) == in_doubt


def test_an_open_loops_band_holds_a_system_that_is_as_slow_as_the_band_allows(cli, scenario):
    band = dict.fromkeys(("latency", "ttft", "tpot", "itl"), 1.5)
    band |= {f"{name}_tail": 1.5 for name in band} | {"throughput": 1.5}
    bands = dict.fromkeys(("sweep", "stack", "layout", "model", "engine", "device", "runtime"), band)
    cli.write("own/errors/serving.yaml", yaml.safe_dump({"base": "serving", **bands}))
    load = {**clients(500), "arrivals": {"process": "poisson", "rate": "1/s"}}
    file = scenario(LLAMA, load)
    (plan,) = cli.json("check", file)["deployments"].values()

    def ttft(share, *changes):
        rate = f"workloads.w.arrivals.rate={share * plan['capacity_per_s']}/s"
        found = cli.json("run", file, "--catalog", "own", "--quiet", "--set", rate, *changes)
        return found["workloads"]["w"]["ttft_s"]

    light = ttft(0.02)
    assert light["band90"]["p99"][1] == pytest.approx(1.5 * light["p99"], rel=0.05)
    heavy = ttft(0.85)
    slowed = ttft(0.85, "--set", f"faults.f={{kind: straggler, node: gpu, factor: {1 / 1.5}}}")["p99"]
    assert slowed > 10 * heavy["p99"]
    assert slowed < heavy["band90"]["p99"][1] < 4 * slowed
    steps = f"[{{at: 0 s, rate: {0.85 * plan['capacity_per_s']}/s}}]"
    scheduled = ttft(0.85, "--set", f"workloads.w.arrivals={{process: schedule, steps: {steps}}}")
    assert scheduled["band90"]["p99"][1] == pytest.approx(heavy["band90"]["p99"][1], rel=0.3)


def test_the_band_widens_with_the_load_though_prompts_are_cached_and_a_queue_is_limited(run):
    def highs(rate):
        workload = {
            **clients(200, prompt=100, answer=200),
            "arrivals": {"process": "poisson", "rate": f"{rate}/s"},
            "prefix": {"count": 1, "tokens": 20_000},
        }
        found = run(
            {**LLAMA, "engine": "sglang", "admission": {"policy": "queue_limit", "max_queue": 64}}, workload
        )
        return [found[metric]["band90"]["p50"][1] / found[metric]["p50"] for metric in ("ttft_s", "tpot_s")]

    light, middle, heavy = highs(0.5), highs(3), highs(5)
    assert light[0] < middle[0] <= heavy[0]
    assert heavy[1] > 2 * light[1]


def test_given_times_have_no_band(run):
    result = run({"model": {"service_time": "1 ms"}}, {"arrivals": "all_at_once", "requests": 5})
    assert result["latency_s"]["band90"] is None


def test_measured_kernels_stand_in_for_the_formula(cli, scenario, run):
    def step(**keys):
        return run({**LLAMA, "engine": "ideal", **keys}, at_once(16, 1, 5))["itl_s"]["p50"]

    def table(time_us, device="h200"):
        return cli.write("k.csv", f"device,dtype,m,n,k,time_us\n{device},bf16,16,4096,14336,{time_us}\n")

    assert step(kernel_times=table(1100)) - step(kernel_times=table(100)) == pytest.approx(32 * 1e-3)
    # Its 117 MB cannot be read in under 24 us.
    assert step(kernel_times=table(1)) == step(kernel_times=table(20)) < step()
    foreign = scenario({**LLAMA, "kernel_times": table(100, "h100")}, at_once(1, 1, 1))
    assert "has no row of vllm on h200" in cli("run", foreign, status=2).stderr
    unused = scenario({"model": "qwen3-32b", "kernel_times": table(100)}, at_once(1, 1, 1))
    assert "kernel_times: has no effect" in cli("run", unused).stderr
