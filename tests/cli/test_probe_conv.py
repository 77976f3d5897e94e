from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "scenarios" / "convolution" / "segmenter.log"
LAYER = ["--dtype", "fp16", "--input", "64,256,14,14", "--filter", "256,3,3", "--pad", "1"]
COMMAND = "MIOpenDriver convfp16 -n 64 -c 256 -H 14 -W 14 -k 256 -y 3 -x 3 -p 1 -q 1 -F 1\n"


def conv(*words, devices=("mi300x",)):
    return ["probe", "conv", *(word for device in devices for word in ("--device", device)), *words]


def test_the_parts_of_a_convolution_sum_to_its_time(cli):
    answer = cli.json(*conv(*LAYER, devices=["h100"]))
    assert sum(value for key, value in answer.items() if key.startswith("in_")) == pytest.approx(
        answer["time_s"]
    )
    assert answer["flop_per_s"] * answer["time_s"] == pytest.approx(2 * 64 * 14 * 14 * 256 * 256 * 9)
    assert answer["calibration"] == "calibrated"
    nhwc = cli.json(*conv(*LAYER, "--layout", "nhwc", devices=["h100"]))
    assert (
        answer["other_layout_s"]
        == nhwc["time_s"]
        == pytest.approx(answer["time_s"] - answer["in_transposes_s"])
    )


def test_the_library_takes_the_quickest_algorithm_unless_it_is_untuned(cli):
    probe = conv(*LAYER, devices=["mi60"])
    times = {
        name: cli.json(*probe, "--algorithm", name)["time_s"]
        for name in ("direct", "implicit_gemm", "winograd")
    }
    assert cli.json(*probe)["time_s"] == min(times.values()) == times["winograd"]
    untuned = cli.json(*probe, "--untuned")
    assert (untuned["algorithm"], untuned["calibration"]) == ("implicit_gemm", "extrapolated")


def test_a_log_counts_calls_on_each_device(cli):
    log = cli.write("a.log", COMMAND * 3)
    answer = cli.json(*conv("--log", log, devices=["mi300x", "h100"]))
    assert [layer["calls"] for layer in answer["layers"]] == [3]
    assert answer["time_s"] == answer["devices"][0]["time_s"]
    for total in answer["devices"]:
        one = cli.json(*conv(*LAYER, devices=[total["device"]]))
        assert total["time_s"] == pytest.approx(3 * one["time_s"])
        assert total["time_if_s"]["nhwc"] == pytest.approx(3 * one["other_layout_s"])
    changed = cli.json(*conv("--log", log, "--dtype", "fp32"))
    assert changed["time_s"] == pytest.approx(answer["devices"][0]["time_if_s"]["fp32"])


def test_the_example_log_runs_on_every_device(cli):
    answer = cli.json(*conv("--log", EXAMPLE, devices=cli.json("catalog", "devices")["devices"]))
    totals = {total["device"]: total for total in answer["devices"]}
    assert max(totals, key=lambda name: totals[name]["time_s"]) == "mi60"
    assert totals["mi60"]["time_if_s"]["bf16"] is None
    assert totals["mi455x"]["calibration"] == "extrapolated"
    assert "total if all nhwc" in cli(*conv("--log", EXAMPLE, devices=["mi300x", "h100"])).stdout


def test_a_precision_that_is_computed_wide_costs_no_more_than_the_wide_one(cli):
    stem = ["--input", "16,3,224,224", "--filter", "64,7,7", "--layout", "nhwc"]
    fp4, bf16 = (cli.json(*conv(*stem, "--dtype", dtype, devices=["h100"])) for dtype in ("fp4", "bf16"))
    assert fp4["time_s"] <= bf16["time_s"]
    assert "computed in bf16" in fp4["warnings"][0]


def test_three_dimensions_take_a_size_for_each_axis(cli):
    shape = ["--input", "2,32,16,64,64", "--filter", "64,3,3,3", "--stride", "1,2,2", "--dilation", "2,1,1"]
    answer = cli.json(*conv("--dtype", "bf16", *shape, devices=["mi300x", "h100"]))
    assert answer["layers"][0]["output"] == [12, 31, 31]  # 16 - 5 + 1, and (64 - 3) // 2 + 1
    assert "extrapolated" in answer["warnings"][0]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (LAYER[:4], "--filter is missing"),
        ([*LAYER, "--groups", "3"], "3 groups must divide"),
        ([*LAYER, "--stride", "1,1,1"], "--stride: give one number, or 2"),
        ([*LAYER, "--dilation", "9"], "the filter spans 19 in height"),
        ([*LAYER, "--output-pad", "1"], "only a transposed convolution"),
        ([*LAYER, "--dilation", "2", "--algorithm", "winograd"], "no Winograd kernel"),
        ([*LAYER[:4], "--filter", "256,256,3,3"], "--filter: give K,R,S"),
        (["--log", EXAMPLE, "--stride", "2"], "--stride: the log gives the shapes"),
        (["--log", "absent.log"], "absent.log"),
    ],
)
def test_a_bad_convolution_is_refused(cli, words, message):
    assert message in cli(*conv(*words), status=2).stderr


def test_only_conv_takes_several_devices(cli):
    gemm = ["probe", "gemm", "--dtype", "fp16", "--m", 1, "--n", 1, "--k", 1]
    assert "--device is given twice" in cli(*gemm, "--device", "h100", "--device", "h200", status=2).stderr


def test_fp32_runs_as_tf32_at_half_the_16_bit_rate_where_the_library_does(cli):
    def probe(device, dtype, *words):
        shape = ("--input", "64,256,56,56", "--filter", "256,3,3", "--pad", 1, "--layout", "nhwc")
        words += ("--algorithm", "implicit_gemm")
        return cli.json("probe", "conv", "--device", device, "--dtype", dtype, *shape, *words)

    def slowdown(device, *words):
        return probe(device, "fp32", *words)["time_s"] / probe(device, "fp16")["time_s"]

    assert slowdown("h100") == pytest.approx(2, rel=0.03)
    assert probe("h100", "fp32")["share_of_peak"] < 1
    assert slowdown("h100", "--set", "device.convolution.tf32_share=0") == pytest.approx(
        989.4 / 66.9, rel=0.05
    )
    assert slowdown("mi300x") > 4
