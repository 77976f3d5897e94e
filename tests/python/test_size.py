from pathlib import Path

import numpy as np
import pytest

import racksim

RATE = "workloads.w.arrivals.rate"

pytestmark = [
    pytest.mark.usefixtures("folder"),
    pytest.mark.filterwarnings("ignore::racksim.RacksimWarning"),
]


def test_the_winner_is_found_shown_and_written(server):
    # 250 requests a second, of 10 ms each, keep 2.5 replicas busy.
    result = racksim.size(server, {RATE: "250/s"}, write=Path("best.yaml"), replications=2, progress=True)
    (winner,) = result.layouts.query("winner == 1").itertuples()
    assert winner.devices == 3
    assert f"The fewest devices\n  {winner.layout}" in str(result)
    assert racksim.run("best.yaml").summary == result.summary["winner"]["result"]


def test_a_search_without_a_winner_says_so(server_file):
    result = racksim.size(server_file, {RATE: "250/s"}, replicas=range(1, 3))
    assert result.summary["winner"] is None
    assert "No layout meets the SLOs" in result._repr_html_()


def test_the_options_are_those_of_the_command(folder, command_line):
    (folder / "chat.yaml").write_text("""
        system: {preset: mi300x-node}
        deployments: {d: {model: llama-3.1-8b}}
        workloads:
          w: {arrivals: {process: poisson, rate: 5/s}, requests: 200, input_tokens: 100, output_tokens: 10,
              slo: {ttft: {p99: 1 s}}}""")
    words = """--minimise=watts --deployment=d --system=h100-node --system=mi300x-node --max-copies=1
        --replicas=1..2 --tensor=1,2 --pipeline=1 --data=1 --max-batch=8,16 --max-tokens=512 --pools=never"""
    command_line("size", "chat.yaml", *words.split(), "-o", "cli.h5")
    racksim.size(
        "chat.yaml",
        minimise="watts",
        deployment="d",
        system=["h100-node", "mi300x-node"],
        max_copies=1,
        replicas=range(1, 3),
        tensor=np.array([1, 2]),
        pipeline=1,
        data=[1],
        max_batch=(8, 16),
        max_tokens=512,
        pools="never",
        output="python.h5",
    )
    assert Path("python.h5").read_bytes() == Path("cli.h5").read_bytes()


def test_replicas_cannot_go_in_steps(server):
    with pytest.raises(racksim.InputError, match="steps of 1"):
        racksim.size(server, replicas=range(2, 9, 2))
