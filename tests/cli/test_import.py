"""`racksim import`, on small files written for these tests."""

import pytest

# Ranks 2 and 0 share a switch; rank 1 is behind a narrow bridge on the other socket.
RCCL = """<system version="2">
  <cpu numaid="0">
    <pci busid="0000:10:00.0" class="0x060400" link_speed="32.0 GT/s PCIe" link_width="16">
      <pci busid="0000:1A:00.0" device="0x74a1" link_speed="32.0 GT/s PCIe" link_width="16">
        <gpu dev="0" sm="304" gcn="gfx942" rank="2">
          <xgmi target="0000:1b:00.0" count="2"/>
        </gpu>
      </pci>
      <pci busid="0000:1b:00.0" device="0x74a1" link_speed="32.0 GT/s PCIe" link_width="16">
        <gpu dev="1" sm="304" gcn="gfx942" rank="0">
          <xgmi target="0000:1a:00.0" count="2"/>
          <xgmi target="0000:91:00.0" count="1"/>
        </gpu>
      </pci>
      <pci busid="0000:1c:00.0" class="0x020000"><nic><net name="eth0" speed="1000"/></nic></pci>
    </pci>
  </cpu>
  <cpu numaid="1">
    <pci busid="0000:90:00.0" class="0x060400" link_speed="16 GT/s" link_width="8">
      <pci busid="0000:91:00.0" device="0x74a1" link_speed="32.0 GT/s PCIe" link_width="16">
        <gpu dev="2" sm="304" gcn="gfx942" rank="1">
          <xgmi target="0000:1b:00.0" count="1"/>
        </gpu>
      </pci>
    </pci>
  </cpu>
</system>
"""

NCCL_GPU = """<pci busid="0000:0{0}:00.0" class="0x030200" device="0x2335"
link_speed="32.0 GT/s PCIe" link_width="16">
<gpu dev="{0}" sm="90" rank="{0}">
<nvlink target="0000:a0:00.0" count="8" tclass="0x068000"/>
<nvlink target="0000:a1:00.0" count="10" tclass="0x068000"/>
</gpu></pci>"""
NCCL = f"<system><cpu>{NCCL_GPU.format(0)}{NCCL_GPU.format(1)}</cpu></system>"

# GPU0 reaches GPU2 through GPU1, and GPU3 only over PCIe.
SMI = """===== Weight between two GPUs =====
      GPU0  GPU1  GPU2  GPU3
GPU0  0     15    30    40
GPU1  15    0     15    40
GPU2  30    15    0     40
GPU3  40    40    40    0

===== Link Type between two GPUs =====
      GPU0  GPU1  GPU2  GPU3
GPU0  0     XGMI  XGMI  PCIE
GPU1  XGMI  0     XGMI  PCIE
GPU2  XGMI  XGMI  0     PCIE
GPU3  PCIE  PCIE  PCIE  0
"""
BANDWIDTHS = """===== Bandwidth =====
      GPU0          GPU1          GPU2         GPU3
GPU0  N/A           50000-200000  0-0          N/A
GPU1  50000-200000  N/A           50000-50000  N/A
GPU2  0-0           50000-50000   N/A          N/A
GPU3  N/A           N/A           N/A          N/A
Format: min-max; Units: mps
"""


def imported(cli, text, *options):
    """The links that the printed block reads back as, and the warnings."""
    done = cli("import", cli.write("machine", text), *options)
    links = cli.json("topology", cli.write("system.yaml", done.stdout))["links"]
    return {(link["from"], link["to"]): (link["count"], link["type"]) for link in links}, done.stderr


def test_rccl_xml_gives_accelerators_in_rank_order_with_their_switches_and_link_counts(cli):
    links, warnings = imported(cli, RCCL)
    assert links == {
        ("host0", "pcie_switch0"): (1, "pcie-5"),
        ("pcie_switch0", "gpu2"): (1, "pcie-5"),
        ("pcie_switch0", "gpu0"): (1, "pcie-5"),
        ("host0", "gpu1"): (1, "pcie-4"),
        ("gpu0", "gpu2"): (2, "xgmi-3"),
        ("gpu0", "gpu1"): (1, "xgmi-3"),
    }
    assert "network adapters are left out" in warnings
    assert "NUMA nodes" in warnings
    assert "assuming" not in warnings


def test_an_imported_system_runs_at_the_rate_of_its_narrowest_bridge(cli):
    imported(cli, RCCL)
    scenario = cli.write(
        "s.yaml", "extends: system.yaml\ntraffic: {t: {from: host0, to: gpu1, bytes: 14.4 GB}}"
    )
    # PCIe 4 x8 is 16 GB/s x 128/130 x 256/280 = 14.4 GB/s.
    assert cli.json("run", scenario)["simulated_s"] == pytest.approx(1, rel=1e-3)


def test_nccl_xml_gives_reducing_switches(cli):
    links, warnings = imported(cli, NCCL)
    assert links[("gpu1", "switch0")] == (8, "nvlink-4")
    assert links[("gpu0", "switch1")] == (10, "nvlink-4")
    assert warnings == ""
    nodes = cli.json("import", "machine")["system"]["nodes"]
    assert nodes["gpu"]["model"] == "h200"
    assert nodes["switch"]["reduces"] is True


def test_rocm_smi_gives_only_the_direct_pairs(cli):
    links, warnings = imported(cli, SMI, "--device", "mi300x")
    assert {ends for ends in links if ends[0] != "host0"} == {("gpu0", "gpu1"), ("gpu1", "gpu2")}
    assert "does not count parallel links" in warnings
    assert "assuming pcie-5" in warnings
    assert cli.json("import", "machine", "--device", "mi300x")["system"]["nodes"]["gpu"]["forwards"] is True


def test_rocm_smi_bandwidths_count_parallel_links(cli):
    links, warnings = imported(cli, SMI + BANDWIDTHS, "--device", "mi250x-gcd")
    assert links[("gpu0", "gpu1")] == (4, "xgmi-2")
    assert links[("gpu1", "gpu2")] == (1, "xgmi-2")
    assert ("gpu0", "gpu2") not in links
    assert "parallel links" not in warnings


def test_tables_that_say_nothing_of_the_wiring_change_nothing(cli):
    zeros = BANDWIDTHS.replace("50000-200000", "0-0").replace("50000-50000", "0-0")
    access = "== Link accessibility between two GPUs ==\nGPU0 GPU1\nGPU0 True True\nGPU1 True True\n"
    assert imported(cli, access + SMI + zeros, "--device", "mi300x") == imported(
        cli, SMI, "--device", "mi300x"
    )


def test_a_device_that_is_in_doubt_is_refused_or_stated(cli):
    unlabelled = RCCL.replace('device="0x74a1"', "")
    assert (
        "could be mi300x or mi325x; add --device"
        in cli("import", cli.write("a", unlabelled), status=2).stderr
    )
    assert "add --device" in cli("import", cli.write("b", SMI), status=2).stderr
    vega = unlabelled.replace('sm="304" gcn="gfx942"', 'sm="64" gcn="906"')
    assert cli("import", cli.write("c", vega), "--quiet").stdout.startswith("# assuming mi60")
    assert "though the file shows gfx906" in cli("import", "c", "--device", "h100").stderr


def test_a_device_of_your_own_needs_a_link_type(cli):
    cli.write("own/devices/next.yaml", "base: mi355x")
    words = ["import", cli.write("machine", RCCL), "--catalog", "own", "--device", "next"]
    assert "add --link TYPE" in cli(*words, status=2).stderr
    assert cli.json(*words, "--link", "xgmi-4")["system"]["links"]["scale_up"]["type"] == "xgmi-4"


@pytest.mark.parametrize("text", [RCCL, SMI], ids=["xml", "smi"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_a_file_saved_on_windows_reads_the_same(cli, text, encoding):
    plain = cli("import", cli.write("machine", text), "--device", "mi300x").stdout
    (cli.folder / "machine").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert cli("import", "machine", "--device", "mi300x").stdout == plain


@pytest.mark.parametrize(
    ("text", "place", "problem"),
    [
        (RCCL.replace("</gpu>", "</gnu>", 1), "7:", "not well-formed XML"),
        (RCCL.replace('count="2"', 'count="two"', 1), "6:11:", "count is 'two'"),
        (RCCL.replace('rank="1"', 'rank="0"'), "21:9:", "rank 0 is used twice"),
        (RCCL.replace("16 GT/s", "fast"), "19:5:", "link_speed is 'fast'"),
        ("<graphs/>", "1:1:", "expected <system>"),
        ("<system><cpu/></system>", "1:1:", "holds no accelerator"),
        (SMI.replace("GPU1  15    0 ", "GPU1  0 "), "4:", "expected GPU1 and 4 values"),
        (SMI.replace("GPU0  0     XGMI", "GPU0  0     USB"), "10:", "'USB' is not XGMI or PCIE"),
        (SMI[: SMI.index("GPU3  PCIE")], "8:", "ends after 3 rows"),
        ("gpu,links\n", "1:", "is neither"),
        ("", "1:", "is empty"),
    ],
    ids=lambda value: value[:12],
)
def test_a_malformed_file_is_refused_at_its_fault(cli, text, place, problem):
    done = cli("import", cli.write("machine", text), "--device", "mi300x", status=2)
    assert done.stderr.startswith(f"machine:{place}")
    assert problem in done.stderr
    assert done.stdout == ""
