import itertools
import json
import random

import pytest

SMALL = {"model": "bert-base"}
STEP = {"compute": "10 ms", "bytes": "1 MB"}


def server(width, replicas=1, **keys):
    return {"model": {"service_time": "1 ms"}, "parallel": {"tensor": width}, "replicas": replicas} | keys


def llm(replicas=1, **parallel):
    return {"model": "llama-3.1-8b", "replicas": replicas, "parallel": parallel}


def numbers(listed):
    for run in listed.removesuffix(" (spare)").split(", "):
        first, _, last = run.removeprefix("gpu").partition("..")
        yield from range(int(first), int(last or first) + 1)


@pytest.fixture
def check(cli):
    def checked(system, deployments, copies=1, **more):
        workload = {"target": next(iter(deployments)), "arrivals": "all_at_once", "requests": 1}
        if "service_time" not in deployments[workload["target"]]["model"]:
            workload["input_tokens"] = 10
        if "llama" in deployments[workload["target"]]["model"]:
            workload["output_tokens"] = 10
        system = {"preset": system} if isinstance(system, str) else system
        scenario = {
            "system": system | {"copies": copies},
            "deployments": deployments,
            "workloads": {"w": workload},
        }
        return cli.json("check", cli.write("s.yaml", json.dumps(scenario | more)))

    return checked


@pytest.fixture
def place(check):
    def placed(*arguments, **more):
        deployments = check(*arguments, **more)["deployments"]
        found = {
            name: [list(numbers(each)) for each in plan["replicas"]] for name, plan in deployments.items()
        }
        used = [device for replicas in found.values() for replica in replicas for device in replica]
        assert len(used) == len(set(used))
        return found

    return placed


def span(first, last):
    return list(range(first, last + 1))


def within(size, replicas):
    return all(len({device // size for device in replica}) == 1 for replica in replicas)


def test_a_small_deployment_keeps_its_device_and_the_next_takes_whole_nodes(place):
    found = place("h100-node", {"small": SMALL, "chat": llm(2, tensor=8)}, copies=3)
    assert found == {"small": [[0]], "chat": [span(8, 15), span(16, 23)]}


def test_replicas_that_sit_well_stay_in_the_order_written(place):
    found = place("h100-node", {"a": server(1), "b": server(4), "c": server(3), "d": server(8)}, copies=3)
    assert found == {"a": [[0]], "b": [span(1, 4)], "c": [span(5, 7)], "d": [span(8, 15)]}


def test_nothing_moves_where_no_move_helps(place):
    assert place("h100-node", {"a": server(5, 3)}, copies=2) == {"a": [span(0, 4), span(5, 9), span(10, 14)]}


@pytest.mark.parametrize("widths", list(itertools.permutations([(4, 1), (3, 2), (2, 3)])))
def test_full_nodes_are_packed_where_first_fit_fails(place, widths):
    found = place("h100-node", {f"w{width}": server(width, count) for width, count in widths}, copies=2)
    assert all(within(8, replicas) for replicas in found.values())


@pytest.mark.parametrize("seed", range(20))
def test_whatever_can_fill_nodes_exactly_is_kept_within_them(place, seed):
    draw = random.Random(seed)
    widths = []
    for _ in range(5):
        left = 8
        while left:
            widths.append(draw.randint(min(2, left), min(6, left)))
            left -= widths[-1]
    draw.shuffle(widths)
    found = place("mi300x-node", {f"d{i}": server(width) for i, width in enumerate(widths)}, copies=5)
    assert all(within(8, replicas) for replicas in found.values())


@pytest.mark.parametrize(
    ("system", "width", "size"),
    [("helios", 4, 4), ("helios", 3, 4), ("gb200-nvl72", 2, 2), ("mi250-node", 2, 2), ("mi60-node", 3, 4)],
)
def test_trays_packages_and_rings_are_read_from_the_wiring(place, system, width, size):
    assert within(size, place(system, {"small": SMALL, "d": server(width, 2)})["d"])


def test_trays_are_used_in_every_rack_before_a_replica_is_cut(place):
    assert within(4, place("helios", {"d": server(3, 30)}, copies=2)["d"])


def test_replicas_wider_than_a_tray_stay_within_a_rack(place):
    found = place("helios", {"small": SMALL, "d": server(16, 8)}, copies=2)["d"]
    assert within(72, found)
    assert all(len({device // 4 for device in replica}) == 4 for replica in found)


def test_a_replica_wider_than_a_node_is_cut_between_its_tensor_groups(place):
    (found,) = place("h100-node", {"small": SMALL, "d": llm(tensor=4, pipeline=3)}, copies=2)["d"]
    assert within(8, [found[:4], found[4:8], found[8:]])


def test_where_one_must_be_cut_it_is_cut_between_data_ranks(place):
    found = place(
        "h100-node", {"a": llm(tensor=2, data=3), "b": llm(tensor=4), "c": llm(tensor=2, data=3)}, copies=2
    )
    assert within(8, found["b"])
    assert all(within(8, [found[name][0][i : i + 2] for i in (0, 2, 4)]) for name in "ac")


def test_pools_and_spares_take_whole_nodes(place):
    pools = {"prefill": {"parallel": {"tensor": 2}}, "decode": {"spares": 1}}
    found = place("h100-node", {"d": llm(tensor=8) | {"pools": pools}}, copies=3)
    assert found == {"d.prefill": [[0, 1]], "d.decode": [span(8, 15), span(16, 23)]}


def test_replicas_avoid_named_devices_and_training_jobs(place):
    deployments = {"d": server(8, 2), "named": server(2, devices=["gpu7", "gpu8"])}
    traffic = {"job": {"training": {"devices": ["gpu25", "gpu26"]} | STEP}}
    found = place("h100-node", deployments, copies=5, traffic=traffic)
    assert found == {"d": [span(16, 23), span(32, 39)], "named": [[7, 8]]}


def test_spread_replicas_stay_apart(place):
    found = place("h100-node", {"small": SMALL, "d": server(4, 3, placement="spread")}, copies=3)["d"]
    assert within(8, found)
    assert [replica[0] // 8 for replica in found] == [0, 1, 2]


def test_a_move_keeps_the_kind_of_device(check):
    nodes = {name: {"kind": "accelerator", "model": name, "count": 4} for name in ("h100", "b200")}
    nodes = {
        "old": nodes["h100"],
        "new": nodes["b200"],
        "host": {"kind": "host", "model": "grace", "count": 2},
    }
    links = {
        name: {"from": "host", "to": name, "pattern": "split", "type": "pcie-5"} for name in ("old", "new")
    }
    plans = check({"nodes": nodes, "links": links}, {"a": server(1), "b": server(2)})["deployments"]
    assert [plans[name]["replicas"] for name in "ab"] == [["old0"], ["old2..3"]]


def test_only_devices_that_talk_are_warned_of_for_lying_in_two_copies(check):
    def warned(**parallel):
        warnings = check("h100-node", {"d": llm(**parallel)}, copies=2)["warnings"]
        return any("different copies" in each for each in warnings)

    assert warned(tensor=16)
    assert not warned(tensor=8, data=2)
