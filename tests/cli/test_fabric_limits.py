"""What software, hosts and CXL add to the links' own limits."""

import json

import pytest


def run(cli, **scenario):
    return cli.json("run", cli.write("s.yaml", json.dumps(scenario)))


def all_reduce(cli, system, engine, ranks, size, *more):
    return cli.json(
        "probe",
        "all-reduce",
        "--system",
        system,
        "--engine",
        engine,
        "--ranks",
        ranks,
        "--bytes",
        size,
        *more,
    )


@pytest.mark.parametrize(
    ("engine", "ranks", "size", "library", "algorithm"),
    [
        ("atom", 8, "16KiB", "atom", "one_shot"),
        ("atom", 8, "8MiB", "atom", "two_shot"),
        ("atom", 8, "9MiB", "rccl", None),
        ("atom", 16, "16KiB", "rccl", None),
        ("vllm", 16, "16KiB", "vllm", None),
        ("vllm", 3, "16KiB", "rccl", None),
    ],
)
def test_an_engines_all_reduce_has_its_limits(cli, engine, ranks, size, library, algorithm):
    found = all_reduce(cli, "helios", engine, ranks, size)
    assert found["library"] == library
    assert algorithm in (None, found["algorithm"])


@pytest.mark.parametrize("system", ["helios", "h100-node", "mi355x-node"])
def test_the_library_is_no_quicker_than_the_kernel_that_it_takes_over_from(cli, system):
    at_limit, beyond = (all_reduce(cli, system, "vllm", 8, size) for size in (2**23, 2**23 + 1))
    assert at_limit["library"] != beyond["library"]
    assert beyond["time_s"] >= at_limit["time_s"]


def test_lost_lanes_slow_a_cxl_link_only_below_its_loads_in_flight(cli):
    def seconds(lanes):
        fault = {"kind": "link_degrade", "between": ["host0", "cxl_switch"], "lanes": lanes}
        copy = {"from": "pool", "to": "gpu0", "bytes": "1 GB"}
        return run(cli, system="helios-cxl", traffic={"t": copy}, faults={"f": fault})["simulated_s"]

    assert [seconds(8), seconds(4)] == pytest.approx(
        [1e9 * 400e-9 / 32768, 1 / (64 * 15 / 16 * 8 / 9)], rel=1e-3
    )


def test_rough_capacity_is_no_more_than_the_replicas_can_read_together(cli, project_root):
    example = project_root / "scenarios/fabric/hot-set.yaml"
    found = cli.json("check", example, "--set", "system.nodes.pool.memory_bandwidth=100 GB/s")
    assert found["deployments"]["ranker"]["capacity_per_s"] == pytest.approx(100e9 / (60000 * 512), rel=1e-3)


def test_calibrate_fits_an_engines_all_reduce_and_claims_no_device(cli):
    cli.write(
        "truth/engines/vllm.yaml", "base: vllm\ncollective_barrier: 10 us\ncollective_efficiency: 40%\n"
    )
    times = {
        size: all_reduce(cli, "h200-node", "vllm", 4, size, "--catalog", "truth")["time_s"]
        for size in (2**n for n in range(8, 23))
    }
    rows = [f"h200-node,vllm,4,{size},{time * 1e6}" for size, time in times.items()]
    cli(
        "calibrate",
        cli.write("rows.csv", "\n".join(["system,engine,ranks,bytes,time_us", *rows])),
        "-o",
        "fitted",
    )
    for size, time in times.items():
        assert all_reduce(cli, "h200-node", "vllm", 4, size, "--catalog", "fitted")[
            "time_s"
        ] == pytest.approx(time, rel=0.06)
    assert "calibrated_on" not in (cli.folder / "fitted/engines/vllm.yaml").read_text()


def test_copies_to_and_from_a_host_share_its_memory(cli):
    traffic = {
        "up": {"from": "gpu", "to": "host", "bytes": "1 GB"},
        "down": {"from": "host", "to": "gpu", "bytes": "1 GB"},
    }
    result = run(cli, system="h100-node", traffic=traffic)
    assert result["simulated_s"] == pytest.approx(16 / 445, rel=1e-3)
    assert result["busiest_links"][0]["name"] == "host0 memory"


def test_explain_offers_a_hosts_bandwidth_when_that_is_short(cli):
    scenario = {
        "system": {
            "preset": "h100-node",
            "nodes": {"host": {"model": {"base": "dual-socket", "memory_bandwidth": "10 GB/s"}}},
        },
        "deployments": {"d": {"model": {"service_time": "1 ms"}, "replicas": 8}},
        "workloads": {
            "w": {
                "arrivals": {"process": "poisson", "rate": "85/s"},
                "requests": 2000,
                "input_bytes": "100 MB",
            }
        },
    }
    found = cli.json("explain", cli.write("s.yaml", json.dumps(scenario)))
    assert found["remedies"][0]["path"] == "system.nodes.host.model.memory_bandwidth"


def test_a_load_takes_longer_the_further_its_memory_is(cli):
    def load_ns(tier):
        tables = {"tier": tier, "size": "1 GB", "lookups": 1, "row": "128 B"}
        deployment = {"model": {"batch_times": {"1": "1 us"}}, "memory": {"embeddings": tables}}
        result = run(
            cli,
            system="helios-cxl",
            deployments={"d": deployment},
            workloads={"w": {"arrivals": "all_at_once", "requests": 1}},
        )
        return result["workloads"]["w"]["latency_s"]["max"] * 1e9 - 1000

    assert [load_ns(tier) for tier in ("hbm", "host", "pool")] == pytest.approx(
        [500, 400 + 50 + 111, 400 + 50 + 400], abs=3
    )


def test_a_cxl_link_carries_its_loads_in_flight_in_each_round_trip(cli):
    def rate(*sets):
        return cli.json(
            "probe",
            "copy",
            "--system",
            "helios-cxl",
            "--from",
            "pool",
            "--to",
            "gpu0",
            "--bytes",
            "100GB",
            *sets,
        )["bytes_per_s"]

    assert rate() == pytest.approx(32768 / 400e-9, rel=1e-3)
    assert rate("--set", "system.nodes.cxl_switch.latency=190 ns") == pytest.approx(32768 / 600e-9, rel=1e-3)


@pytest.mark.parametrize("fabric", ["flow", "packet"])
def test_a_hand_off_pays_the_engines_software(cli, fabric):
    def ttft(engine):
        pools = {"prefill": {"devices": "gpu0"}, "decode": {"devices": "gpu8"}}
        result = run(
            cli,
            system={"preset": "h100-node", "copies": 2},
            deployments={
                "d": {"model": "llama-3.1-8b", "engine": {"base": "ideal", **engine}, "pools": pools}
            },
            workloads={
                "w": {"arrivals": "all_at_once", "requests": 1, "input_tokens": 1024, "output_tokens": 2}
            },
            run={"fabric": fabric},
        )
        return result["workloads"]["w"]["ttft_s"]["max"]

    wire_s = 1024 * 131072 / (50e9 * 4096 / 4178)
    assert ttft({"handoff_overhead": "2 ms", "handoff_efficiency": "50%"}) - ttft({}) == pytest.approx(
        2e-3 + wire_s, rel=1e-3
    )


def test_infiniband_has_shorter_headers_than_roce(cli):
    for link, raw in (("infiniband-ndr", 50e9), ("infiniband-xdr", 100e9)):
        words = "--system h100-node --set system.copies=2"
        words += f" --set system.scale_out.link={link} --from gpu0 --to gpu8 --bytes 100GB"
        assert cli.json("probe", "copy", *words.split())["bytes_per_s"] == pytest.approx(
            raw * 4096 / 4122, rel=1e-4
        )


def test_a_deployments_collectives_can_go_as_packets(cli):
    def congestion(fabric):
        result = run(
            cli,
            system={"preset": "h100-node", "copies": 2},
            deployments={
                "d": {
                    "model": "qwen3-30b-a3b",
                    "devices": ["gpu0", "gpu8", "gpu9", "gpu10"],
                    "parallel": {"data": 4, "expert": 4},
                    "exchange": "ideal",
                }
            },
            workloads={
                "w": {"arrivals": "all_at_once", "requests": 256, "input_tokens": 1, "output_tokens": 8}
            },
            traffic={"t": {"from": "gpu0", "to": "gpu15", "rate": "20 GB/s"}},
            run={"fabric": fabric},
        )
        return result["workloads"]["w"]["tail"]["tpot_s"]["congestion"]

    assert congestion("all_packets") == pytest.approx(congestion("flow"), rel=0.2)
    assert congestion("flow") > 1e-4
