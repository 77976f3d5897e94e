"""Every kind of file gives the same answer however an editor, a spreadsheet or a terminal saved it."""

import json
import re

import pytest

SCENARIO = """system: mi300x-node
deployments: {d: {model: llama-3.1-8b}}
workloads:
  w: {arrivals: {process: poisson, rate: 2.5/s}, requests: 3, input_tokens: 100, output_tokens: 2}
sweep: {deployments.d.replicas: [1, 2]}
"""
CONFIG = {"model_type": "llama", "num_hidden_layers": 2, "hidden_size": 512, "num_attention_heads": 4}
CONFIG |= {"intermediate_size": 1024, "vocab_size": 1000, "max_position_embeddings": 4096}
RCCL_TESTS = """# Collective test starting: all_reduce_perf
#  Rank  0 device 0
#  Rank  1 device 1
#  size  count  type  time  #wrong
   1024  256  float  12.5  0
   65536  16384  float  15.25  0
   1048576  262144  float  48.75  0
   16777216  4194304  float  420.5  0
"""
SMI = "=== Link Type between two GPUs ===\n  GPU0  GPU1\nGPU0  0  XGMI\nGPU1  XGMI  0\n"
XML = """<system><cpu>
<pci busid="1" link_speed="5.0 GT/s PCIe" link_width="16"><gpu rank="0"/></pci>
</cpu></system>
"""
GEMMS = "device,dtype,m,n,k,time_us\n" + "".join(
    f"h100,bf16,{m},4096,4096,{20.5 + m // 8}\n" for m in (1, 16, 64, 128, 256, 512, 1024, 4096)
)
REPLAY = ["run", "s.yaml", "--set", "workloads.w={arrivals: {process: trace, file: data}}"]

# A file's name, its text, and a command that reads it.
FILES = {
    "scenario": ("data", SCENARIO, ["sweep", "data"]),
    "catalog": (
        "own/devices/mi300x.yaml",
        "base: mi300x\nmemory_bandwidth: 1.5 TB/s\n",
        ["run", "s.yaml", "--catalog", "own"],
    ),
    "config": (
        "c.json",
        json.dumps(CONFIG, indent=1),
        ["run", "s.yaml", "--set", "deployments.d.model=c.json"],
    ),
    "trace": ("data", "arrival_s,input_tokens,output_tokens\n0,100,2\n0.5,2000,3\n", REPLAY),
    "json lines": ("data", '{"arrival_s": 0.5, "input_tokens": 100, "output_tokens": 2}\n' * 2, REPLAY),
    "flows": (
        "data",
        "id,start_s,src,dst,bytes\n1,0.5,gpu0,gpu1,1000000\n",
        ["run", "s.yaml", "--set", "traffic.t.file=data"],
    ),
    "kernels": ("data", GEMMS, ["calibrate", "data"]),
    "rccl-tests": ("data", RCCL_TESTS, ["calibrate", "data", "--system", "mi300x-node"]),
    "miopen": (
        "data",
        "MIOpenDriver convfp16 -n 8 -c 64 -H 14 -W 14 -k 64 -y 3 -x 3 -F 1\n",
        ["probe", "conv", "--device", "mi300x", "--log", "data"],
    ),
    "rocm-smi": ("data", SMI, ["import", "data", "--device", "mi300x"]),
    "xml": ("data", XML, ["import", "data", "--device", "mi300x"]),
}
TABLES = ["trace", "flows", "kernels"]
LOGS = ["rccl-tests", "miopen", "rocm-smi"]

# How a file is saved, and the kinds that may be saved so.
SAVINGS = {
    "with a byte-order mark and CRLF": (lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"), FILES),
    "as UTF-16": (lambda text: text.encode("utf-16"), FILES),
    "with semicolons and decimal commas": (
        lambda text: text.replace(",", ";").replace(".", ",").encode(),
        TABLES,
    ),
    "in quotes": (lambda text: re.sub(r"[^,\n]+", r'"\g<0>"', text).encode(), TABLES),
    "below a title, with empty rows": (
        lambda text: ("Run 7\n" + text).replace("\n", "\n\n").encode(),
        TABLES + LOGS,
    ),
    "in capitals": (lambda text: text.upper().encode(), [*TABLES, "rccl-tests", "rocm-smi"]),
    "with a capitalised type": (lambda text: text.replace("llama", "Llama").encode(), ["config"]),
    "in colour": (lambda text: re.sub(r".+", "\x1b[1;32m\\g<0>\x1b[0m", text).encode(), LOGS),
    "from a web page": (lambda text: text.replace("  ", "\u00a0 ").replace("-n ", "-n\u00a0").encode(), LOGS),
    "with decimal commas": (lambda text: text.replace(".", ",").encode(), ["rccl-tests"]),
    "with grouped thousands": (lambda text: text.replace("1048576", "1,048,576").encode(), ["rccl-tests"]),
}


@pytest.mark.parametrize("kind", FILES)
def test_the_answer_does_not_depend_on_how_the_file_was_saved(cli, kind):
    name, text, command = FILES[kind]

    def answer():
        # A title moves the rows to other lines.
        return re.sub(r'data:\d+|"line": \d+', "", cli(*command, "--json").stdout)

    cli.write("s.yaml", SCENARIO)
    path = cli.folder / cli.write(name, text)
    expected = answer()
    for saving, (save, kinds) in SAVINGS.items():
        if kind in kinds:
            path.write_bytes(save(text))
            assert answer() == expected, saving


def test_a_note_that_mentions_a_rank_adds_none(cli):
    command = FILES["rccl-tests"][2]
    cli.write("data", RCCL_TESTS.replace("#  size", "# one socket\n#  size"))
    expected = cli.json(*command)
    cli.write("data", RCCL_TESTS.replace("#  size", "# rank 0 is on the first socket\n#  size"))
    assert cli.json(*command) == expected


@pytest.mark.parametrize(
    ("text", "warned"),
    [
        (
            "arrival_s,input_token,user\n0,5000,a\n",
            "no 'input_tokens', and nothing is read from 'input_token';",
        ),
        (
            '{"arrival_s": 0, "input_tokens": 5, "gen_len": 7}',
            "no 'output_tokens', and nothing is read from 'gen_len';",
        ),
        ("arrival_s,input_tokens,output_tokens,total_tokens\n0,5,2,7\n", None),
        ("arrival_s,input_tokens,user\n0,5,a\n", None),
    ],
)
def test_a_length_under_another_name_is_not_passed_over_in_silence(cli, text, warned):
    cli.write("s.yaml", SCENARIO)
    cli.write("data", text)
    stderr = cli("run", "s.yaml", "--set", "workloads.w.arrivals={process: trace, file: data}").stderr
    assert warned in stderr if warned else "nothing is read" not in stderr


def test_json_below_a_comment_is_refused_for_that(cli):
    cli.write("s.yaml", SCENARIO)
    cli.write("data", '# Monday\n{"arrival_s": 0}\n')
    for command in (REPLAY, ["calibrate", "data"]):
        assert "data:2: JSON starts here" in cli(*command, status=2).stderr


def test_a_catalog_is_read_in_any_letter_case_and_without_an_editors_hidden_copies(cli):
    cli.write("own/Devices/Mine.YAML", "{base: h100, memory: 7 GB}")
    cli.write("own/Devices/.ipynb_checkpoints/Mine-checkpoint.yaml", "{base: h100}")
    cli.write("own/Devices/._Mine.yaml", "\0")
    assert "7 GB" in cli("catalog", "devices", "mine", "--catalog", "own").stdout
    assert "mine" in cli("catalog", "devices", "--catalog", "own").stdout


def test_a_link_of_pcie_2_is_imported_with_a_warning_and_can_fall_to_generation_1(cli):
    done = cli("import", cli.write("data", XML), "--device", "mi300x")
    assert "the link to gpu0 is pcie-2-x16, below generation 3" in done.stderr
    copy = "traffic: {t: {from: host0, to: gpu0, bytes: 100 GB}}\n"
    fault = "faults: {f: {kind: link_degrade, between: [host0, gpu0], generation: 1}}\n"
    # 16 lanes x 2.5 Gb/s x 8/10 x 256/280
    assert cli.json("run", cli.write("s.yaml", done.stdout + copy + fault))["simulated_s"] == pytest.approx(
        100 / (4 * 256 / 280), rel=1e-3
    )


@pytest.mark.parametrize("rows", ['0,\u00a0"10",5', '0,"10"\u200b,5', '0,10,"5"\x1a'])
def test_a_blank_beside_a_quote_is_passed_over(cli, chat, rows):
    (cli.folder / "t.csv").write_text(f"arrival_s,input_tokens,output_tokens\n{rows}", encoding="utf-8")
    cli("run", chat, "--set", "workloads.w={arrivals: {process: trace, file: t.csv}}", "-o", "r.h5")
    assert cli("export", "r.h5", "--table", "requests").stdout.splitlines()[1].startswith("0,w,0,10,5,")


@pytest.mark.parametrize("day", ["0001-01-01", "16Nov 2023"])
def test_rare_spellings_of_a_day_are_read(cli, chat, day):
    cli.write("t.csv", f"TIMESTAMP,ContextTokens,GeneratedTokens\n{day} 00:00:10,9,9\n{day} 00:00:12,9,9\n")
    found = cli.json("run", chat, "--set", "workloads.w={arrivals: {process: trace, file: t.csv}}")
    assert found["workloads"]["w"]["offered_per_s"] == pytest.approx(0.5)
