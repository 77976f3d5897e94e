"""Puts a bad number in each numeric key of the scenario that uses every key."""

import copy
import itertools
import json
import re
import subprocess

import pytest
from ruamel.yaml import YAML

NUMBER = re.compile(r"-?[0-9][0-9_.]*(?:e[0-9]+)?( .+|%|/.+|)")
MAY_BE_NEGATIVE = {"priority", "coolant"}


def numbers_in(value, path=()):
    """The path and unit of each number."""
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from numbers_in(item, (*path, key))
    elif found := NUMBER.fullmatch(str(value)):
        yield path, found[1]


def changed(tree, path, value):
    if not path:
        return value
    owner = copy.copy(tree)
    owner[path[0]] = changed(tree[path[0]], path[1:], value)
    return owner


def least_that_uses(whole, path):
    """The system, and what the path's own entry needs, since the whole is slow to read."""
    section, name, *_ = *path, None
    entries = {each: {} for each in ("deployments", "workloads", "traffic", "faults")}
    if section in entries:
        entries[section][name] = whole[section][name]
    served = {"deployments": name, "sweep": "chat"}.get(section, "plain")
    if section == "workloads":
        served = whole[section][name]["target"]
    entries["deployments"][served] = whole["deployments"][served]
    entries["workloads"] = {key: load for key, load in whole["workloads"].items() if load["target"] == served}
    return whole | entries | {"sweep": whole["sweep"] if section == "sweep" else {}}


@pytest.fixture
def attempts(cli, project_root):
    """For each numeric key: its name, its unit, and a function that runs with another value in it."""
    folder = project_root / "tests/fixtures/every-key"
    whole = {}
    for name in ("system.yaml", "scenario.yaml"):
        whole |= YAML(typ="safe", pure=True).load(folder / name)
    del whole["extends"]

    def run_with(path, value):
        cli.write("s.yaml", json.dumps(changed(least_that_uses(whole, path), path, value), indent=1))
        line = [cli.binary, "run", "s.yaml", "--relative-to", folder, "--catalog", folder / "catalog"]
        return subprocess.run(line, cwd=cli.folder, capture_output=True, text=True, timeout=60, check=False)

    found = [
        (
            [key for key in path if isinstance(key, str)][-1],
            unit,
            lambda value, path=path: run_with(path, value),
        )
        for path, unit in numbers_in(whole)
    ]
    assert len(found) > 300
    return found


def is_located(done):
    return done.returncode == 2 and re.match(r"s\.yaml:\d+:\d+: ", done.stderr.splitlines()[-1])


def test_no_key_takes_a_negative_number_or_one_that_is_not_finite(attempts):
    # Each key has its own bounds, but one parser refuses these, so every fourth key meets one.
    not_finite = itertools.cycle([[".nan"], [], [], [], [".inf"], [], [], [], [""], [], [], []])
    wrong = []
    for key, unit, run_with in attempts:
        for value in next(not_finite) + ([] if key in MAY_BE_NEGATIVE else [f"-1{unit}"]):
            done = run_with(value)
            if not (is_located(done) and key.split(".")[-1] in done.stderr):
                wrong.append((key, value, done.returncode, done.stderr))
    assert not wrong, "\n".join(map(str, wrong))


def test_a_zero_either_runs_or_is_refused_at_its_place(attempts):
    outcomes = [(key, run_with(f"0{unit}")) for key, unit, run_with in attempts]
    assert [(key, done.stderr) for key, done in outcomes if done.returncode and not is_located(done)] == []
    assert [key for key, done in outcomes if re.search(r"\b(nan|inf)\b", done.stdout)] == []
    assert {done.returncode for _, done in outcomes} == {0, 2}


def test_the_least_and_a_huge_number_either_run_or_are_refused(attempts):
    outcomes = [
        (key, run_with(f"{number}{unit}"))
        for key, unit, run_with in attempts
        for number in ("5e-324", "1e300")
    ]
    assert [(key, done.stderr) for key, done in outcomes if done.returncode not in (0, 2)] == []
    assert [key for key, done in outcomes if re.search(r"\b(nan|inf)\b", done.stdout)] == []


def test_a_tiny_autoscaling_target_calls_for_every_replica(cli):
    scenario = cli.write(
        "s.yaml",
        "system: h100-node\n"
        "deployments: {d: {model: {service_time: 1 s}, replicas: 4}}\n"
        "workloads: {w: {arrivals: {process: constant, rate: 4/s}, requests: 40}}\n",
    )

    def seconds_at(target):
        autoscale = f"deployments.d.autoscale={{target: {target}, min: 1, every: 100 ms, start_delay: 0 s}}"
        return cli.json("run", scenario, "--set", autoscale)["simulated_s"]

    assert seconds_at("1e-30") == seconds_at("0.1") < seconds_at("100")
