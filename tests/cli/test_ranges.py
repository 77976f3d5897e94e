import pytest

import racksim

RATE = "links.wire.lane_rate"
OWN = ("--catalog", "own")
RANGES = (*OWN, "--ranges", "--draws", 8)


def estimate(value, low, high):
    return f"{{value: {value}, range: [{low}, {high}], status: estimated, source: A guess}}"


@pytest.fixture
def job(cli):
    """10 MB over a link of 0.5 to 2 GB/s, then 10 ms of service: 20 ms, and 30 to 15 ms at the ends."""
    cli.write("own/links/wire.yaml", f"lanes: 1\nlane_rate: {estimate('1 GB/s', '0.5 GB/s', '2000 MB/s')}")
    return cli.write(
        "job.yaml",
        """
system:
  nodes: {host: {kind: host}, gpu: {kind: accelerator, model: mi455x}}
  links: {host: {from: host, to: gpu, type: wire}}
deployments:
  d: {model: {service_time: 10 ms}}
workloads:
  w:
    arrivals: {process: constant, rate: 1/s}
    requests: 20
    input_bytes: 10 MB
    slo: {latency: {p99: 25 ms}}
""",
    )


def p99(result):
    return result["workloads"]["w"]["latency_s"]["p99"]


def test_a_band_spans_the_ends_of_the_one_figure_that_matters(cli, job):
    result = cli.json("run", job, *RANGES)
    ranges = result.pop("ranges")
    assert result == cli.json("run", job, *OWN)
    assert p99(ranges) == pytest.approx([0.015, 0.030])
    (figure,) = ranges["figures"]
    assert (figure["name"], figure["effect"]) == (RATE, 1)  # Goodput falls to 0.
    assert [p99(figure["low"]), p99(figure["high"])] == pytest.approx([0.030, 0.015])
    assert p99(ranges["corners"]["worst corner"]) == pytest.approx(0.030)
    assert "hosts.epyc-venice.load_latency" in ranges["figures_without_effect"]
    assert not any("pcie" in name for name in ranges["figures_without_effect"])


def test_a_verdict_that_flips_names_its_figure_and_fails_require_slo(cli, job):
    workload = cli.json("run", job, *RANGES)["ranges"]["workloads"]["w"]
    assert workload["slo_verdict_holds"] is False
    assert workload["slo_flipped_by"]["figures"] == [{"name": RATE, "end": "low"}]
    text = cli("run", job, *RANGES, "--require-slo", status=1).stdout
    assert f"SLO met as given, but MISSED\n    with {RATE} at 0.5 GB/s" in text
    loose = ("--set", "workloads.w.slo.latency.p99=31 ms")
    assert "SLO met throughout" in cli("run", job, *RANGES, *loose, "--require-slo").stdout


def test_a_corner_moves_every_figure_at_once(cli, job):
    wire = (cli.folder / "own/links/wire.yaml").read_text()
    cli.write("own/links/wire.yaml", f"{wire}\nlatency: {estimate('1 ms', '0 s', '3 ms')}")
    ranges = cli.json("run", job, *RANGES)["ranges"]
    assert [figure["name"] for figure in ranges["figures"]] == [RATE, "links.wire.latency"]
    assert p99(ranges["corners"]["worst corner"]) == pytest.approx(0.033)  # 10 + 20 + 3 ms.
    assert p99(ranges["corners"]["best corner"]) == pytest.approx(0.015)  # 10 + 5 + 0 ms.


def test_an_overridden_figure_does_not_move(cli, job):
    ranges = cli.json("run", job, *RANGES, "--set", "system.links.host.type.lane_rate=1 GB/s")["ranges"]
    assert RATE not in ranges["figures_without_effect"]
    assert ranges["figures"] == []
    assert p99(ranges) == pytest.approx([0.020, 0.020])


def test_a_resolved_scenario_has_nothing_to_vary_and_says_so(cli, job):
    cli.write("resolved.yaml", cli("check", job, *OWN, "--resolved").stdout)
    assert "No band" in cli("run", "resolved.yaml", *RANGES).stdout


def test_a_figure_that_only_matters_late_in_a_long_run_is_found(cli, chat):
    # A quiet start has batches of one, so the limit on their size shows only in the rush after it.
    cli.write("own/engines/few.yaml", f"base: ideal\nmax_batch: {estimate(64, 2, 64)}")
    steps = "[{at: 0 s, rate: 0.01/s}, {at: 300000 s, rate: 400/s}]"
    sizes = "requests: 9000, input_tokens: 10, output_tokens: 5"
    workload = f"{{arrivals: {{process: schedule, steps: {steps}}}, {sizes}}}"
    late = ("--set", "deployments.d={model: llama-3.1-8b, engine: few}", "--set", f"workloads.w={workload}")
    ranges = cli.json("run", chat, *RANGES, *late)["ranges"]
    assert ranges["figures"][0]["name"] == "engines.few.max_batch"


def test_an_end_that_does_not_fit_is_reported(cli, chat):
    # The weights take 8 GB of each of two devices.
    cli.write("own/devices/small.yaml", f"base: mi300x\nmemory: {estimate('40 GB', '4 GB', '40 GB')}")
    small = ("--set", "system.nodes.gpu.model=small", "--set", "workloads.w.requests=50")
    ranges = cli.json("run", chat, *RANGES, *small)["ranges"]
    assert ranges["no_fit"]["figures"] == [{"name": "devices.small.memory", "end": "low"}]
    assert "weights" in ranges["figures"][0]["low"]["error"]
    assert ranges["workloads"]["w"]["slo_verdict_holds"] is False
    assert "CANNOT RUN" in cli("run", chat, *RANGES, *small).stdout


def test_the_file_is_the_same_on_any_number_of_threads(cli, job):
    for jobs in (1, 3):
        cli("run", job, *RANGES, "-j", jobs, "-o", f"{jobs}.h5")
    assert (cli.folder / "1.h5").read_bytes() == (cli.folder / "3.h5").read_bytes()
    result = racksim.load(cli.folder / "1.h5")
    band = result.bands.set_index("metric").loc["latency_p99_s"]
    assert [band["value"], band["low"], band["high"]] == pytest.approx([0.020, 0.015, 0.030])
    draws = result.range_runs[result.range_runs["case"].str.startswith("draw")]
    rates = draws[RATE].str.removesuffix(" GB/s").astype(float)
    assert rates.nunique() == 8
    assert rates.between(0.5, 2).all()
    assert list(draws["w.latency_p99_s"]) == pytest.approx(list(0.010 + 0.010 / rates))
    assert len(result.requests) == 20


@pytest.mark.parametrize("option", [("--draws", 5), ("-j", 2)])
def test_an_option_of_ranges_is_refused_without_it(cli, job, option):
    assert "without --ranges" in cli("run", job, *OWN, *option, status=2).stderr


def test_a_shared_figure_moves_in_both_candidates_so_the_winner_survives(cli, job):
    # Always 1 ms slower, although the bands overlap.
    cli.write("slower.yaml", f"extends: {job}\ndeployments: {{d: {{model: {{service_time: 11 ms}}}}}}")
    ranges = cli.json("compare", "slower.yaml", job, *RANGES)["ranges"]
    workload = ranges["workloads"]["w"]
    assert (workload["winner"], workload["decided_by"], workload["survives"]) == ("job", "p99", True)
    assert p99(ranges["candidates"][0]) == pytest.approx([0.016, 0.031])


def test_a_figure_of_one_candidate_can_flip_the_winner(cli, job):
    # Always 22 ms: behind 20 ms, but ahead of 30 ms.
    cli.write("sure.yaml", f"extends: {job}\nsystem: {{links: {{host: {{type: {{lane_rate: 833 MB/s}}}}}}}}")
    workload = cli.json("compare", job, "sure.yaml", *RANGES, "-o", "both.h5")["ranges"]["workloads"]["w"]
    assert (workload["winner"], workload["survives"]) == ("job", False)
    assert workload["flipped_by"]["figures"] == [{"name": RATE, "end": "low"}]
    assert workload["flipped_by"]["corners"] == ["corner for sure in w"]
    assert f"with {RATE} at 0.5 GB/s: sure wins" in cli("compare", job, "sure.yaml", *RANGES).stdout
    assert set(racksim.load(cli.folder / "both.h5").bands["candidate"]) == {"job", "sure"}


def test_a_candidate_does_not_win_by_refusing_requests(cli, job):
    cli.write("quick.yaml", f"extends: {job}\ndeployments: {{d: {{model: {{service_time: 1 ms}}}}}}")
    bucket = "{policy: token_bucket, rate: 0.1/s, burst: 1}"
    cli.write("picky.yaml", f"extends: quick.yaml\ndeployments: {{d: {{admission: {bucket}}}}}")
    no_slo = ("--set", "workloads.w.slo=null")
    workload = cli.json("compare", "picky.yaml", job, *RANGES, *no_slo)["ranges"]["workloads"]["w"]
    assert (workload["winner"], workload["decided_by"]) == ("job", "completed")
    assert workload["latency_s"]["p99"]["winner"] == "picky"


def test_the_catalog_shows_a_range(cli, job):
    assert "0.5 GB/s to 2000 MB/s" in cli("catalog", "links", "wire", *OWN).stdout
    figures = cli.json("catalog", "links", "wire", *OWN)["links"]["wire"]["figures"]
    assert figures["lane_rate"]["range"] == ["0.5 GB/s", "2000 MB/s"]


def test_every_kind_of_result_says_what_its_device_rests_on(cli, chat):
    few = ("--set", "workloads.w.requests=20")
    cli.write("helios.yaml", f"extends: {chat}\nsystem: helios")
    text = cli("run", "helios.yaml", *few).stdout
    assert "d on mi455x: extrapolated" in text
    assert "--ranges" in cli("compare", chat, "helios.yaml", *few).stdout
    cli.write(
        "own/errors/serving.yaml", "base: serving\nmeasured: [rocm-cdna3 mi300x vllm llama 8.0 plain 20]"
    )
    vary = ("--vary", "system.nodes.gpu.model=[mi300x, mi325x]")
    assert "d on mi300x: calibrated" in cli("sweep", chat, *few, *OWN, *vary, "-o", "s.h5").stdout
    result = racksim.load(cli.folder / "s.h5")
    assert list(result.points["d.calibration"]) == ["calibrated", "extrapolated"]
    assert result.summary["points"][0]["result"]["deployments"]["d"]["calibration"] == "calibrated"
