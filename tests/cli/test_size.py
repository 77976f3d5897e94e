"""`racksim size`."""

import csv
import json
import math

import pytest

# Random routing makes each of n replicas an M/M/1 queue, whose p99 is ln(100) / (100 - 240 / n) seconds:
# 115 ms for 4, 89 ms for 5 and 77 ms for 6.
SERVERS = """
system: {preset: h100-node}
deployments:
  d: {model: {service_time: {dist: exponential, mean: 10 ms}}, routing: random}
workloads:
  w:
    target: d
    arrivals: {process: poisson, rate: 240/s}
    requests: 40000
    slo: {latency: {p99: 100 ms}}
"""
# With even arrivals and times, n replicas keep up with 100 n requests a second, and none waits.
EVEN = """
system: {preset: h100-node}
deployments:
  d: {model: {service_time: 10 ms}}
workloads:
  w:
    target: d
    arrivals: {process: constant, rate: 240/s}
    requests: 2000
    slo: {latency: {p99: 20 ms}}
"""
CHAT = """
system: {preset: h200-node}
deployments:
  d: {model: llama-3.1-8b}
workloads:
  w:
    arrivals: {process: poisson, rate: 55/s}
    requests: 1200
    input_tokens: {dist: uniform, min: 500, max: 2000}
    output_tokens: 40
    slo: {ttft: {p99: 300 ms}, tpot: {p99: 25 ms}}
"""


def sets(*changes):
    return [word for change in changes for word in ("--set", change)]


def layouts(cli, file):
    return list(csv.DictReader(cli("export", file, "--table", "layouts").stdout.splitlines()))


@pytest.fixture
def servers(cli):
    return cli.write("s.yaml", SERVERS)


@pytest.fixture
def even(cli):
    return cli.write("even.yaml", EVEN)


@pytest.fixture
def llm(cli):
    return cli.write("llm.yaml", CHAT)


def test_plain_servers_need_as_many_as_queueing_theory_says(cli, servers):
    found = cli.json("size", servers)
    assert (found["objective"], found["winner"]["devices"], found["nearest_miss"]["devices"]) == (
        "devices",
        5,
        4,
    )
    assert len(found["winner"]["slo_ratios"]) == 5
    front = {each["devices"]: each["slo_ratio"] for each in found["front"]}
    for replicas in (4, 5, 6):
        assert front[replicas] == pytest.approx(math.log(100) / (100 - 240 / replicas) / 0.1, rel=0.1)


def test_it_finds_what_a_sweep_of_every_layout_finds(cli, llm):
    grid = {
        "parallel.tensor": [1, 2, 4],
        "batching.max_tokens": [512, 8192],
        "replicas": list(range(1, 9)),
    }
    axes = [word for key, values in grid.items() for word in ("--vary", f"deployments.d.{key}={values}")]
    cli("sweep", llm, *axes, *sets("sweep.replications=2"), "-o", "all.h5")
    points = csv.DictReader(cli("export", "all.h5", "--table", "points").stdout.splitlines())
    met = {}
    for point in points:
        layout = tuple(int(float(point[f"deployments.d.{key}"])) for key in grid)
        good = not point["error"] and (float(point["w.slo_met"]), float(point["w.overloaded"])) == (1, 0)
        met[layout] = met.get(layout, True) and good
    fewest = min(tensor * replicas for (tensor, _, replicas), good in met.items() if good)
    assert 1 < fewest < 8

    narrowed = ("--tensor", "1,2,4", "--max-tokens", "512,8192", "--max-batch", 256, "--pools", "never")
    winner = cli.json("size", llm, *narrowed, "--replications", 2)["winner"]
    assert winner["devices"] == fewest
    assert met[winner["tensor"], winner["max_tokens"], winner["replicas"]]


def test_a_lucky_seed_does_not_win(cli, servers):
    short = sets("workloads.w.requests=3000", "run.measure=whole")
    four = cli.json("sweep", servers, *short, *sets("deployments.d.replicas=4", "sweep.replications=12"))
    p99 = [point["result"]["workloads"]["w"]["latency_s"]["p99"] for point in four["points"]]
    lucky = min(range(8), key=p99.__getitem__)
    assert max(p99[lucky : lucky + 5]) > p99[lucky] * 1.01
    question = (*short, *sets(f"workloads.w.slo.latency.p99={p99[lucky] * 1.01} s"), "--seed", 1 + lucky)

    alone = cli.json("size", servers, *question, "--replications", 1)
    assert alone["winner"]["devices"] > 4
    assert max(alone["winner"]["confirming_slo_ratios"]) <= 1
    confirmed = cli.json("size", servers, *question)
    assert confirmed["winner"]["devices"] > 4
    assert max(confirmed["winner"]["slo_ratios"]) <= 1


def test_a_growing_queue_is_a_miss_though_the_percentile_holds(cli, even):
    # Two replicas fall 2000 * (1/200 - 1/240) = 1.7 s behind, which is within the limit.
    found = cli.json("size", even, *sets("workloads.w.slo.latency.p99=10 s"))
    assert found["winner"]["devices"] == 3
    assert (found["nearest_miss"]["binding"], found["nearest_miss"]["slo_ratio"]) == ("w.overloaded", None)


def test_a_batch_limit_is_chosen_for_a_server_with_batch_times(cli, even):
    # One replica serves 8 in 12 ms, which is 667 a second; it needs batches above 4 (368 a second) for 500.
    changes = sets(
        "deployments.d={model: {batch_times: {1: 10 ms, 8: 12 ms}}, batching: {max_batch: 1}}",
        "workloads.w.arrivals.rate=500/s",
        "workloads.w.slo.latency.p99=30 ms",
    )
    winner = cli.json("size", even, *changes)["winner"]
    assert (winner["devices"], winner["max_batch"]) == (1, 8)
    assert cli.json("size", even, *changes, "--max-batch", 1)["winner"]["devices"] == 5


def test_pools_win_where_prompts_must_not_hold_up_tokens(cli, llm):
    smooth = sets(
        "workloads.w.slo={ttft: {p99: 1 s}, itl: {p95: 12 ms}}", "deployments.d.batching.max_batch=9"
    )
    options = ("--tensor", 1, "--max-tokens", 8192, "--max-batch", 256, "--replications", 2)
    winner = cli.json("size", llm, *smooth, *options, "--write", "best.yaml")["winner"]
    assert winner["devices"] == winner["prefill"]["replicas"] + winner["replicas"]
    assert not any("no effect" in warning for warning in winner["result"]["warnings"])
    assert cli.json("run", "best.yaml") == winner["result"]
    for pool, replicas in (("prefill", winner["prefill"]["replicas"]), ("decode", winner["replicas"])):
        if replicas > 1:
            fewer = cli.json("run", "best.yaml", *sets(f"deployments.d.pools.{pool}.replicas={replicas - 1}"))
            assert not fewer["workloads"]["w"]["slo_met"] or fewer["workloads"]["w"]["overloaded"]
    assert (
        cli.json("size", llm, *smooth, *options, "--pools", "never")["winner"]["devices"] > winner["devices"]
    )
    assert cli.json("size", "best.yaml", *options)["winner"]["layout"] == winner["layout"]


def test_experts_are_spread_and_a_model_too_large_for_a_node_is_pipelined(cli, llm):
    light = sets(
        "workloads.w.requests=100", "workloads.w.arrivals.rate=1/s", "workloads.w.slo={ttft: {p99: 9 s}}"
    )
    options = (*light, "--max-tokens", 2048, "--max-batch", 64, "--pools", "never", "--replications", 1)
    cli("size", llm, *options, *sets("deployments.d.model=mixtral-8x7b"), "--data", 2, "-o", "moe.h5")
    assert all(int(row["expert"]) in (1, 2 * int(row["tensor"])) for row in layouts(cli, "moe.h5"))
    assert any(int(row["expert"]) > 1 for row in layouts(cli, "moe.h5"))
    # 810 GB of weights are more than the 640 GB of a node.
    large = (*sets("deployments.d.model=llama-3.1-405b"), "--system", "h100-node", "--tensor", 8)
    winner = cli.json("size", llm, *options, *large)["winner"]
    assert (winner["pipeline"], winner["devices"], winner["copies"]) == (2, 16, 2)


def test_copies_grow_only_where_they_are_allowed_to(cli, even):
    busy = sets("workloads.w.arrivals.rate=1950/s")
    assert cli.json("size", even, *busy)["winner"] is None
    winner = cli.json("size", even, *busy, "--max-copies", 4)["winner"]
    assert (winner["devices"], winner["copies"]) == (20, 3)


def test_dollars_are_those_of_whole_systems(cli, even):
    for name, preset, price in (("node", "h100-node", 3), ("rack", "helios", 1)):
        cli.write(f"mine/systems/{name}.yaml", f"preset: {preset}\nnodes: {{gpu: {{price: {price} USD/h}}}}")
    options = ("--catalog", "mine", "--system", "rack", "--system", "node", "--minimise", "dollars")
    # 3 devices take a node at 8 x 3 or a rack at 72 x 1; 26 take four nodes at 96, or still the one rack.
    small = cli.json("size", even, *options)
    assert (small["winner"]["system"], small["winner"]["usd_per_hour"], small["winner"]["devices"]) == (
        "node",
        24,
        3,
    )
    large = cli.json("size", even, *options, *sets("workloads.w.arrivals.rate=2550/s"))
    assert (large["winner"]["system"], large["winner"]["usd_per_hour"]) == ("rack", 72)
    assert large["systems"]["node"]["best"]["usd_per_hour"] == 96


def test_equal_watts_go_to_fewer_devices(cli, even):
    # The same work draws the same energy on any number of a node's devices, and three keep up.
    assert cli.json("size", even, "--minimise", "watts")["winner"]["devices"] == 3


def test_no_winner_draws_more_than_the_power_budget(cli, even):
    peak = cli.json("size", even)["winner"]["result"]["power"]["peak_w"]
    assert cli.json("size", even, "--set", f"system.power_budget={1.1 * peak} W")["winner"]["devices"] == 3
    found = cli.json("size", even, "--set", f"system.power_budget={0.8 * peak} W", "--quiet")
    assert (found["winner"], found["nearest_miss"]["binding"]) == (None, "system.power_budget")


def test_watts_are_those_that_a_run_reports(cli, even):
    systems = ("--system", "helios", "--system", "h100-node")
    winner = cli.json("size", even, *systems, "--minimise", "watts", "--write", "best.yaml")["winner"]
    assert winner["system"] == "h100-node"
    assert winner["power_w"] == pytest.approx(cli.json("run", "best.yaml")["power"]["mean_w"])


@pytest.mark.parametrize(
    ("change", "replicas", "devices"),
    [
        ("deployments.d.spares=2", 3, 5),
        ("deployments.d={model: {service_time: 10 ms}, replicas: 8, autoscale: {target: 1, min: 4}}", 4, 4),
        ("deployments.d.devices=gpu5..7", 3, 3),
        ("deployments.d.replicas=100", 3, 3),
        ("deployments.other={model: {service_time: 1 ms}, replicas: 4}", 3, 7),
        ("faults.lost={kind: node_down, node: gpu0}", 4, 4),
    ],
)
def test_the_other_keys_of_the_scenario_hold(cli, even, change, replicas, devices):
    winner = cli.json("size", even, "--deployment", "d", *sets(change))["winner"]
    assert (winner["replicas"], winner["devices"]) == (replicas, devices)


def test_a_list_of_devices_is_a_limit_and_a_named_node_keeps_its_copy(cli, even):
    assert cli.json("size", even, *sets("deployments.d.devices=gpu6..7"))["winner"] is None
    fault = "faults.slow={kind: straggler, node: gpu20, factor: 0.5}"
    found = cli.json("size", even, *sets("system.copies=5", fault))
    assert (found["winner"]["devices"], found["winner"]["copies"]) == (4, 3)
    assert not any("faults.slow" in warning for warning in found["warnings"])


@pytest.mark.parametrize(
    ("fault", "change", "replicas"),
    [
        ("{kind: node_down, node: gpu7}", "seed=1", 3 + 1),
        ("{kind: node_down, node: [gpu3, gpu20]}", "seed=1", 3 + 2),
        ("{kind: node_down, node: gpu23}", "deployments.d.placement=spread", 3 + 1),
        ("{kind: node_down, node: gpu7}", "deployments.d.devices=gpu2..7", 3 + 1),
        ("{kind: node_down, node: gpu7}", "deployments.other={model: {service_time: 1 ms}}", 3 + 1),
        ("{kind: node_down, node: gpu7}", "deployments.d.devices=gpu0..6", 3),
    ],
)
def test_a_layout_meets_a_fault_wherever_that_is(cli, even, fault, change, replicas):
    changes = sets("system.copies=3", f"faults.f={fault}", change)
    found = cli.json("size", even, "--deployment", "d", *changes, "--write", "best.yaml")
    assert found["winner"]["replicas"] == replicas
    assert cli.json("run", "best.yaml") == found["winner"]["result"]
    assert any("touches no replica" in warning for warning in found["warnings"]) == (replicas == 3)


@pytest.mark.parametrize(
    ("fault", "replicas"),
    [
        ("{kind: node_down, node: host2}", 8 + 3),
        ("{kind: link_down, between: [gpu13, [host, switch, leaf]]}", 1 + 3),
    ],
)
def test_a_fault_on_a_host_or_a_link_is_met_by_the_nearest_devices(cli, even, fault, replicas):
    changes = sets("system.copies=3", "workloads.w.input_bytes=1 kB", f"faults.f={fault}")
    assert cli.json("size", even, *changes)["winner"]["replicas"] == replicas


def test_a_fault_stays_with_the_other_deployment_that_it_is_aimed_at(cli, even):
    changes = sets(
        "deployments.d.replicas=6",
        "deployments.other={model: {service_time: 1 ms}, replicas: 2}",
        "faults.f={kind: node_down, node: gpu7}",
    )
    winner = cli.json("size", even, "--deployment", "d", *changes)["winner"]
    assert winner["replicas"] == 3
    assert winner["result"]["deployments"]["other"]["mean_replicas"] == 1


@pytest.mark.parametrize(("prefill", "nodes"), [((1, 2), "gpu0..3"), ((2, 4), "[gpu0, gpu8]")])
def test_meeting_faults_makes_no_replica_straddle_nodes(cli, prefill, nodes):
    replicas, tensor = prefill
    scenario = f"""
system: {{preset: h100-node, copies: 2}}
deployments:
  d:
    model: llama-3.1-70b
    precision: fp8
    pools:
      prefill: {{replicas: {replicas}, parallel: {{tensor: {tensor}}}}}
      decode: {{parallel: {{tensor: 8}}}}
workloads:
  w: {{arrivals: {{process: poisson, rate: 2/s}}, requests: 50, input_tokens: 1000, output_tokens: 200}}
faults:
  f: {{kind: straggler, node: {nodes}, factor: 0.999}}
"""
    path = cli.write("pools.yaml", scenario)
    plain, pinned = (
        cli.json("run", path, *sets(f"deployments.d.on_faults={value}"))["workloads"]["w"]["tpot_s"]["p50"]
        for value in ("false", "true")
    )
    assert pinned == pytest.approx(plain, rel=0.01)


def test_either_pool_must_outlive_a_fault(cli, llm):
    narrowed = ("--tensor", 1, "--max-batch", 64, "--max-tokens", 8192, "--pools", "always")
    changes = sets("workloads.w.arrivals.rate=2/s", "workloads.w.slo={latency: {p50: 5 s}}")
    changes += sets("faults.f={kind: node_down, node: gpu7}")
    winner = cli.json("size", llm, *narrowed, *changes, "--replications", 1)["winner"]
    assert (winner["prefill"]["replicas"], winner["replicas"]) == (2, 2)


def test_with_no_winner_it_shows_the_closest_and_writes_nothing(cli, even):
    question = ("size", even, *sets("workloads.w.slo.latency.p99=5 ms"), "--write", "best.yaml")
    done = cli(*question, "--require-slo", status=1)
    assert "No layout" in done.stdout
    assert "was not written" in done.stderr
    assert not (cli.folder / "best.yaml").exists()
    assert cli.json(*question)["nearest_miss"]["slo_ratio"] == pytest.approx(10 / 5)


def test_a_short_trace_needs_the_replicas_that_sustain_its_rate(cli):
    cli.write("load.csv", "arrival_s\n" + "".join(f"{i / 650}\n" for i in range(100)))
    short = cli.write("s.yaml", EVEN.replace("constant, rate: 240/s", "trace, file: load.csv"))
    assert cli.json("size", short, *sets("workloads.w.slo.latency.p99=1 s"))["winner"]["replicas"] == 7


def test_the_written_winner_runs_from_another_folder_with_the_same_figures(cli):
    cli.write("in/data/load.csv", "arrival_s\n" + "".join(f"{i / 240}\n" for i in range(2000)))
    cli.write("in/data/base.yaml", EVEN.replace("constant, rate: 240/s", "trace, file: load.csv"))
    cli.write("in/top.yaml", "extends: data/base.yaml\nsweep: {deployments.d.replicas: [1, 2]}")
    (cli.folder / "out/deep").mkdir(parents=True)
    winner = cli.json("size", "in/top.yaml", "--seed", 7, "--write", "out/deep/best.yaml")["winner"]
    assert winner["devices"] == 3
    assert cli.json("run", "out/deep/best.yaml") == winner["result"]
    text = (cli.folder / "out/deep/best.yaml").read_text()
    assert "sweep" not in text
    assert "nodes" not in text
    for kept in ("in/top.yaml", "in/data/base.yaml"):
        assert "is an input" in cli("size", "in/top.yaml", "--write", kept, status=2).stderr


def test_what_set_took_from_a_preset_stays_out_of_the_written_winner(cli, even):
    no_power = sets("system.nodes.switch={kind: switch, count: 4}")
    winner = cli.json("size", even, *no_power, "--write", "best.yaml")["winner"]
    assert cli.json("run", "best.yaml") == winner["result"]
    assert winner["power_w"] < cli.json("size", even)["winner"]["power_w"]


def test_the_table_has_the_front_and_is_the_same_on_any_number_of_threads(cli, llm):
    for jobs in (1, 3):
        done = cli(
            "size", llm, "--max-batch", 256, "--replications", 2, "-j", jobs, "-o", f"{jobs}.h5", "--json"
        )
    assert (cli.folder / "1.h5").read_bytes() == (cli.folder / "3.h5").read_bytes()
    rows = layouts(cli, "1.h5")
    assert [row["layout"] for row in rows if row["winner"] == "1"] == [
        json.loads(done.stdout)["winner"]["layout"]
    ]
    points = [(int(row["devices"]), float(row["slo_ratio"])) for row in rows]
    best = {
        (devices, ratio)
        for devices, ratio in points
        if ratio < math.inf
        and not any(d <= devices and r <= ratio for d, r in set(points) - {(devices, ratio)})
    }
    assert {point for point, row in zip(points, rows, strict=True) if row["on_front"] == "1"} == best
    assert {row["replications"] for row in rows if row["on_front"] == row["meets_slo"] == "1"} == {"2"}


def test_an_extrapolated_device_is_warned_of(cli, llm):
    narrowed = ("--tensor", 1, "--max-batch", 256, "--max-tokens", 8192, "--pools", "never")
    assert "mi455x: extrapolated" in cli("size", llm, "--system", "helios", *narrowed).stderr


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        (sets("workloads.w.slo=null"), "with an 'slo'"),
        (sets("deployments.d.replcas=2"), "did you mean 'replicas'"),
        (sets("deployments.e={model: {service_time: 1 ms}}"), "choose one of d, e"),
        (("--deployment", "e"), "unknown deployment"),
        (("--minimise", "dollars", *sets("system.price_estimate=null")), "has no price"),
        (
            ("--minimise", "watts", *sets("system.nodes.gpu.model={base: h100, power: null, thermal: null}")),
            "is not known",
        ),
        (("--minimise", "wats"), "did you mean 'watts'"),
        (("--tensor", "2"), "for LLMs only"),
        (("--draft", "2"), "for LLMs only"),
        (("--max-batch", "2,x"), "--max-batch"),
        (("--replicas", "4..2"), "from low to high"),
        (("--replicas", "9"), "no layout fits"),
        (("--system", "helio"), "did you mean 'helios'"),
        (("--system", "helios", *sets("deployments.d.devices=gpu0..3")), "remove that key"),
        (("--system", "mi300x-node", *sets("faults.f={kind: node_down, node: switch3}")), "unknown node"),
        (("--write", "best.h5"), "end its name in .yaml"),
    ],
)
def test_a_question_that_has_no_answer_is_refused(cli, even, options, problem):
    assert problem in cli("size", even, *options, status=2).stderr


def test_a_path_that_cannot_be_written_is_refused_before_the_search(cli, even):
    assert "missing" in cli("size", even, "--replicas", 9, "--write", "missing/best.yaml", status=3).stderr


def test_files_are_found_from_another_folder_and_progress_is_written(cli):
    cli.write("data/load.csv", "arrival_s\n" + "".join(f"{i / 240}\n" for i in range(2000)))
    cli.write("top.yaml", EVEN.replace("constant, rate: 240/s", "trace, file: load.csv"))
    done = cli("size", "top.yaml", "--relative-to", "data", "--progress", "--write", "best.yaml", "--json")
    assert "progress: " in done.stderr
    assert cli.json("run", "best.yaml") == json.loads(done.stdout)["winner"]["result"]


def test_it_drafts_where_only_speculation_meets_the_limit(cli, llm):
    narrowed = ("--tensor", 1, "--max-batch", 64, "--max-tokens", 2048, "--pools", "never")
    question = ("size", llm, *narrowed, "--replications", 1)
    question += (*sets("workloads.w.arrivals.rate=2/s", "workloads.w.requests=200"),)
    plain = cli.json(*question)["winner"]["result"]["workloads"]["w"]["tpot_s"]["p50"]
    question += (
        *sets(
            f"workloads.w.slo={{tpot: {{p50: {plain / 2} s}}}}",
            "deployments.d.speculation={method: eagle3, tokens: 1, acceptance: 90%}",
        ),
    )
    # One drafted token gives at most 1.9 a step, which cannot halve TPOT.
    assert cli.json(*question, "--draft", 1)["winner"] is None
    assert " draft 1,3; " in cli(*question).stdout
    winner = cli.json(*question, "--write", "best.yaml", "-o", "drafts.h5")["winner"]
    assert winner["draft_tokens"] == 3
    assert cli.json("run", "best.yaml") == winner["result"]
    assert {row["draft_tokens"] for row in layouts(cli, "drafts.h5")} == {"1", "3"}


def test_a_decode_pools_own_speculation_is_searched_with_and_without_pools(cli, llm):
    speculation = "speculation: {method: eagle3, tokens: 1, acceptance: 90%}"
    pools = f"deployments.d.pools={{prefill: {{}}, decode: {{{speculation}}}}}"
    narrowed = ("--tensor", 1, "--max-batch", 64, "--max-tokens", 2048, "--draft", 2, "--replications", 1)
    for pooling in ("never", "always"):
        found = cli.json("size", llm, *sets(pools), *narrowed, "--pools", pooling, "--write", "best.yaml")
        assert found["winner"]["draft_tokens"] == 2
        assert "eagle3, tokens: 2," in (cli.folder / "best.yaml").read_text()


def test_overlap_is_searched_only_where_the_engine_has_it(cli, llm):
    moe = sets("deployments.d.model=qwen3-30b-a3b", "deployments.d.overlap=two_batch")
    moe += sets("deployments.d.parallel={data: 2, expert: 2}", "workloads.w.slo={ttft: {p99: 1 ms}}")
    narrowed = ("--data", 2, "--tensor", 1, "--max-batch", 64, "--max-tokens", 8192, "--pools", "never")
    for engine, overlaps in (("sglang", {"0", "1"}), ("trtllm", {"0"})):
        cli("size", llm, *moe, *sets(f"deployments.d.engine={engine}"), *narrowed, "-o", "moe.h5")
        assert {row["overlap"] for row in layouts(cli, "moe.h5")} == overlaps


def test_a_layout_that_the_engine_cannot_run_is_left_out(cli, llm):
    moe = sets("deployments.d.model=qwen3-30b-a3b", "deployments.d.engine=trtllm")
    narrowed = ("--tensor", 2, "--max-batch", 64, "--max-tokens", 8192, "--pools", "never")
    found = cli.json("size", llm, *moe, *narrowed, "--replications", 1, "-o", "moe.h5")
    assert (
        "each DP rank is one device" in found["systems"]["h200-node"]["left_out"]["data 2 tensor 2 expert 4"]
    )
    assert {row["data"] for row in layouts(cli, "moe.h5")} == {"1"}


LIGHT = sets(
    "workloads.w.arrivals.rate=1/s", "workloads.w.requests=200", "workloads.w.slo={ttft: {p99: 2 s}}"
)
ONE_DESIGN = ("--tensor", 1, "--max-batch", 64, "--max-tokens", 2048, "--replications", 1)


def test_a_pool_is_rated_under_its_own_keys(cli, llm):
    # 141 GB of BF16 weights do not fit one H200, and half of that does.
    fp8 = "deployments.d={model: llama-3.1-70b, pools: {prefill: {precision: fp8}, decode: {precision: fp8}}}"
    assert (
        cli.json("size", llm, *LIGHT, *sets(fp8), *ONE_DESIGN, "--pools", "always")["winner"]["devices"] == 2
    )


def test_pools_try_the_scenarios_draft_and_overlap_too(cli, llm):
    own = "{exchange: {base: deepep-normal}, overlap: two_batch}"
    changes = sets(
        "deployments.d={model: qwen3-30b-a3b, parallel: {data: 2, expert: 2}}",
        "deployments.d.speculation={method: eagle3, tokens: 1, acceptance: 90%}",
        f"deployments.d.pools={{prefill: {own}, decode: {own}}}",
    )
    cli("size", llm, *LIGHT, *changes, *ONE_DESIGN, "--data", 2, "--pools", "always", "-o", "own.h5")
    tried = {(row["prefill_overlap"], row["overlap"], row["draft_tokens"]) for row in layouts(cli, "own.h5")}
    assert ("1", "1", "1") in tried
    assert len(tried) > 1


@pytest.mark.parametrize(
    "changes",
    [
        sets("deployments.d.speculation={method: eagle3, tokens: 3, accepted_length: 2.5}"),
        sets(
            "deployments.d.speculation={method: eagle3, tokens: 3, acceptance: 80%}",
            "deployments.d.pools={prefill: {}, decode: {speculation: null}}",
        ),
    ],
)
def test_only_an_acceptance_allows_another_draft(cli, llm, changes):
    question = ("size", llm, *LIGHT, *changes, *ONE_DESIGN)
    assert cli.json(*question, "--draft", 0)["winner"]["draft_tokens"] == 0
    assert "with an 'acceptance'" in cli(*question, "--draft", 2, status=2).stderr


def test_a_draft_that_the_engine_cannot_run_says_why(cli, llm):
    changes = sets("deployments.d.engine=sglang", "deployments.d.speculation={tokens: 3, acceptance: 80%}")
    done = cli(
        "size", llm, *changes, *ONE_DESIGN, "--pipeline", 2, "--draft", 3, "--pools", "never", status=2
    )
    assert "speculative decoding with pipeline parallelism" in done.stderr
