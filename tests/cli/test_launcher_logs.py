"""Logs as launchers and log collectors leave them."""

import pytest

PREFIXES = [
    "[1,0]<stdout>:",
    "[job-node1-77@1,0]<stdout>: ",
    "Fri Jul 19 10:00:01 2024[1,0]<stdout>:",
    " 0: ",
    "[0] ",
    "[default0]:",
    "gpu-node07: ",
    "tests-1  | ",
    "2024-07-19T10:00:01.123456789Z ",
    "[pod/tests-0/main] 2024-07-19T10:00:01+02:00 [1,0]<stdout>:",
    "[2024-07-19 10:00:01,123] ",
]


def section(op, inside=""):
    lines = [f"# Collective test starting: {op}_perf", "# Using devices"]
    lines += [f"#  Rank  {rank} Group  0 Pid 7 on node device  {rank}" for rank in range(8)]
    lines.append("#  size  count  type  redop  root  time  algbw  busbw  #wrong")
    for power in range(20, 26):
        lines.append(
            f"  {2**power}  {2**power // 4}  float  sum  -1{inside}  {30 + 2**power / 2e5:.1f}  1.0  1.0  0"
        )
    return [*lines, f"# Collective test concluded: {op}_perf"]


def calibrated(cli, lines):
    answer = cli.json("calibrate", cli.write("log", "\n".join(lines)), "--system", "h100-node")
    return answer["fits"][0]["error"], "\n".join(answer["warnings"])


@pytest.mark.parametrize("prefix", PREFIXES)
def test_a_prefix_changes_no_collective(cli, prefix):
    inside = prefix if prefix.startswith(("[1,", "[0]", "Fri")) else ""
    tagged = [prefix + line for line in section("all_reduce", inside)]
    assert calibrated(cli, tagged) == calibrated(cli, section("all_reduce"))


def test_rows_that_cannot_be_used_are_counted(cli):
    good = section("all_reduce") + section("sendrecv")
    broken = [
        "  8  2  float  sum  -1node:7:9 [0] NCCL INFO Connected all rings, use ring PXN 0",
        "  9.1  0.0  0.0  0",
    ]
    error, warnings = calibrated(
        cli, [*good[:11], *broken, "=> 16  4  float  sum  -1  9.1  0  0  0", *good[11:], *section("gather")]
    )
    assert error == calibrated(cli, good)[0]
    assert "left out 1 row broken by a message of the library (from line 12)" in warnings
    assert "left out 1 row behind a prefix that racksim does not know (from line 14)" in warnings
    assert "left out 6 rows of 'gather', which racksim does not model" in warnings
    assert "sendrecv', which" not in warnings


def test_a_log_with_no_usable_row_says_why(cli):
    split = [line.replace("7 Group  0", "7 Group  1") for line in section("all_reduce")]
    done = cli("calibrate", cli.write("log", "\n".join(split)), "--system", "h100-node", status=2)
    assert "no rows of times; left out 6 rows whose ranks are split into groups" in done.stderr


def test_the_mixed_rows_of_two_jobs_are_refused(cli):
    pairs = zip(section("all_reduce"), section("all_gather"), strict=True)
    log = cli.write("log", "".join(f"a-1 | {one}\nb-1 | {other}\n" for one, other in pairs))
    assert cli("calibrate", log, "--system", "h100-node", status=2).stderr.startswith(
        "log:23: the rows of several"
    )


MIOPEN = "MIOpen(HIP): Command [LogCmdConvolution] ./bin/MIOpenDriver conv -n 8 -c 64 -H 9 -W 9 -F 1"


def calls(cli, text):
    answer = cli.json("probe", "conv", "--log", cli.write("log", text), "--device", "mi300x")
    return [layer["calls"] for layer in answer["layers"]], "\n".join(answer["warnings"])


@pytest.mark.parametrize("prefix", PREFIXES)
def test_a_prefix_changes_no_count_of_convolutions(cli, prefix):
    assert calls(cli, f"{prefix}{MIOPEN} -M 1\n{prefix}done\n      5 {prefix}{MIOPEN} -M 1\n")[0] == [6]


def test_several_processes_and_tf32_are_pointed_out(cli):
    counts, warnings = calls(cli, f"0: {MIOPEN} -M 0\n1: {MIOPEN} -M 0 -S 85\n")
    assert counts == [2]
    assert "the calls of 2 processes are added together" in warnings
    assert "TF32 is allowed, but is used only on a device whose convolution has a tf32_share" in warnings
