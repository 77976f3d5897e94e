"""`racksim.validate`, and the script that draws the picture in docs/validation.md."""

import json
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

import racksim

RUNS = """model,engine,tensor,arrivals,clients,input_tokens,output_tokens,flags,tpot_mean_ms
llama-3.1-8b,vllm,1,closed_loop,2,100,10,no-such-flag,8
no-such-model,vllm,1,closed_loop,2,100,10,,8
"""
MEASURED = "engine,tpot_mean_ms,tpot_p99_ms,ttft_p99_ms\nvllm,10,20,300\nsglang,40,50,600\nvllm,70,80,900\n"
METRICS = ["tpot_mean_ms", "tpot_p99_ms", "ttft_p99_ms"]

pytestmark = pytest.mark.usefixtures("folder")


def test_validate_gives_what_the_command_prints_as_rows(command_line):
    Path("runs.csv").write_text(RUNS)
    options = ["--system=mi300x-node", "--precision=bf16", "-j1"]
    printed = json.loads(command_line("validate", "runs.csv", *options, "--json"))
    rows = racksim.validate(Path("runs.csv"), system="mi300x-node", precision="bf16", write="out", jobs=1)
    good, bad = printed["rows"]
    figures = rows[rows.line == 2].set_index("metric")
    assert figures.predicted.to_dict() == good["predicted"]
    tpot = figures.loc["tpot_mean_ms"]
    assert [tpot.band90_low, tpot.band90_high] == good["band90"]["tpot_mean_ms"]
    assert (tpot.measured, tpot.unmodelled, tpot.error) == (8, "no-such-flag", "")
    assert tpot.relative_error == pytest.approx(printed["errors"]["tpot_mean_ms"]["bias"])
    assert figures.measured.count() == 1
    assert rows[rows.line == 3].error.tolist() == [bad["error"]]
    assert rows.attrs["errors"] == printed["errors"]
    assert Path("out/1.yaml").exists()


def test_validate_raises_the_commands_message():
    with pytest.raises(racksim.InputError, match=r"absent\.csv"):
        racksim.validate(["absent.csv"])


@pytest.fixture
def script(project_root):
    return project_root / "scripts/plot_validation.py"


def write_fit(**changes):
    ratios = [
        {"file": "runs.csv", "line": line, "metric": metric, "fitted": 1, "left_out": ratio}
        for metric in [*METRICS, "itl_p50_ms"]
        for line, ratio in ((2, 1.1), (3, 0.8), (4, 2))
    ]
    ratios[0] |= changes
    Path("runs.csv").write_text(MEASURED)
    Path("fit.json").write_text(json.dumps({"fits": [{}, {"ratios": ratios}]}))


def plotted(script):
    line = [sys.executable, script, "runs.csv", "fit.json", "out.png"]
    return subprocess.run(line, capture_output=True, text=True, timeout=120, check=False)


def test_the_picture_is_of_left_out_predictions_by_engine(script):
    write_fit()
    names = runpy.run_path(str(script))
    figure = names["draw"](names["read_points"](Path("runs.csv"), Path("fit.json")))
    (dots,) = figure.axes[2].collections
    assert dots.get_offsets().ravel().tolist() == pytest.approx([300, 330, 600, 480, 900, 1800])
    first, second, third = map(tuple, dots.get_facecolors())
    assert first == third != second
    assert figure.axes[2].get_title("left") == "p99 TTFT\nmedian error 20%, 3 runs"
    assert plotted(script).returncode == 0
    assert Path("out.png").read_bytes().startswith(b"\x89PNG")


def test_the_picture_leaves_out_the_fits_other_files(script):
    write_fit(file="other.csv", line=9)
    assert len(runpy.run_path(str(script))["read_points"](Path("runs.csv"), Path("fit.json"))) == 8


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"line": 9}, "runs.csv:9: has no tpot_mean_ms"),
        ({"left_out": None}, "no left-out prediction of tpot_mean_ms for line 2"),
    ],
)
def test_a_fit_that_does_not_match_the_runs_is_refused(script, changes, message):
    write_fit(**changes)
    done = plotted(script)
    assert done.returncode == 1
    assert message in done.stderr
    assert not Path("out.png").exists()
