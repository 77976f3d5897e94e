import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest

import racksim
from racksim._export import csv_text


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("-1+1", "'-1+1"),
        ("+inf", "'+inf"),
        ("-1_0", "'-1_0"),
        ("-1e999", "'-1e999"),
        (" =1", "' =1"),
        ("\t=1", '"\'\t=1"'),
        ("a;=1", '"a;=1"'),
        ('say "x"', '"say ""x"""'),
        ("", '""'),
        ("-1.5e3", "-1.5e3"),
        ("a=1", "a=1"),
    ],
)
def test_text_cannot_become_a_formula_in_a_cell_or_a_header(text, cell):
    assert csv_text(pd.DataFrame({text: [text]})) == f"{cell}\n{cell}\n"


def test_numbers_have_the_fewest_digits_that_read_back():
    table = pd.DataFrame({"x": [0.1 + 0.2, -2.0, np.nan, -np.inf], "n": [2**53 + 1, -1, 0, 7]})
    assert csv_text(table) == "x,n\n0.30000000000000004,9007199254740993\n-2,-1\nnan,0\n-inf,7\n"


@pytest.fixture
def result(server, folder):
    (folder / "flows.csv").write_text("id,start_s,src,dst,bytes\n=1+1,0,gpu0,gpu1,1000\n-2,1,gpu0,gpu1,1\n")
    return racksim.run(server, {"traffic.t.file": "flows.csv", "workloads.w.arrivals.process": "poisson"})


def test_csv_files_are_those_of_the_export_command(result, command_line):
    result.save("run.h5")
    result.to_csv("tables")
    for name in result.tables:
        assert Path(f"tables/{name}.csv").read_text() == command_line("export", "run.h5", "--table", name)
    assert "\n'=1+1," in Path("tables/flows.csv").read_text()


def test_parquet_keeps_values_types_and_units(result):
    result.to_parquet("requests.parquet", "requests")
    table = pd.read_parquet("requests.parquet")
    pd.testing.assert_frame_equal(table, result.requests, check_exact=True)
    assert table.attrs == result.requests.attrs
    assert pq.read_schema("requests.parquet").field("latency_s").metadata == {b"unit": b"s"}
    result.to_parquet("tables")
    assert {path.stem: len(pd.read_parquet(path)) for path in Path("tables").iterdir()} == {
        name: len(table) for name, table in result.tables.items()
    }


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda result: result.to_csv("out.csv"), "a file holds one table"),
        (lambda result: result.to_parquet("out.parquet", "points"), "no table 'points'"),
        (lambda result: result.to_csv("nowhere/out.csv", "flows"), "there is no folder 'nowhere'"),
        (lambda result: result.save("flows.csv"), "named like an input"),
        (lambda result: result.save("."), "a folder"),
    ],
)
def test_a_wrong_destination_is_refused(result, folder, call, message):
    with pytest.raises(racksim.RacksimError, match=message):
        call(result)
    assert [path.name for path in folder.iterdir()] == ["flows.csv"]


def test_a_failed_export_leaves_the_earlier_file(result, folder):
    Path("out.csv").write_text("earlier")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("racksim._export._cell", lambda value: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            result.to_csv("out.csv", "flows")
    assert Path("out.csv").read_text() == "earlier"
    assert sorted(path.name for path in folder.iterdir()) == ["flows.csv", "out.csv"]


def test_a_failed_export_of_every_table_does_not_mix_two_results(result, folder):
    *others, last = (Path("tables", f"{name}.csv") for name in result.tables)
    last.mkdir(parents=True)
    for file in others:
        file.write_text("earlier")
    with pytest.raises(racksim.ResourceError, match=last.name):
        result.to_csv("tables")
    assert {file.read_text() for file in others} == {"earlier"}
    assert set(Path("tables").iterdir()) == {*others, last}


def test_a_result_can_be_saved_after_pickling_or_loading(result):
    pickle.loads(pickle.dumps(result)).save("first.h5")
    loaded = racksim.load("first.h5")
    loaded.save("first.h5")
    loaded.save("second.h5")
    assert Path("first.h5").read_bytes() == Path("second.h5").read_bytes()


def test_a_file_that_was_replaced_is_not_saved_as_the_earlier_result(server, folder):
    earlier = racksim.run(server, output="run.h5")
    racksim.run(server, seed=2, output="run.h5")
    with pytest.raises(racksim.ResultFileError, match="has changed since"):
        earlier.save("copy.h5")
