"""The expected values are those of `example()` in tests/output/result_file_test.cpp."""

import os
import pickle
import shutil
import struct
from pathlib import Path

import h5py
import numpy as np
import pytest

import racksim

FIXTURES = Path(__file__).parent.parent / "fixtures"
FORMAT_1 = FIXTURES / "format-1.h5"


@pytest.fixture
def result():
    return racksim.load(str(FORMAT_1))


def test_a_result_says_how_it_was_made(result):
    assert (result.format, result.version, result.seed) == (1, "0.1.0", 2**64 - 1)
    assert result.scenario == "# Größe\nsystem: {preset: helios}\nrun: {measure: whole}\n"
    assert result.summary == {
        "format": 1,
        "kind": "run",
        "workloads": {"users": {"offered": 3, "ttft_s": None}},
    }


def test_tables_and_columns_keep_their_order_and_units(result):
    assert list(result.tables) == ["requests", "flows", "links"]
    units = {"outcome": "text", "arrival_s": "s", "input_tokens": "tokens", "latency_s": "s"}
    assert list(result.requests.columns) == list(units)
    assert result.requests.attrs["units"] == units


def test_numbers_are_exact(result):
    assert result.requests.arrival_s.tolist() == [0, 0.1, 0.1 + 0.2]
    assert result.requests.input_tokens.tolist() == [1000, 2**53 + 1, 1]
    np.testing.assert_array_equal(result.requests.latency_s, [1.5, np.nan, 2.5])


def test_text_is_strings_and_labels_are_categories(result):
    assert result.flows.id.tolist() == ["007", "größe", ""]
    assert result.requests.outcome.dtype == "category"
    assert result.requests.outcome.tolist() == ["completed", "rejected", "completed"]


def test_plain_h5py_reads_labels_as_strings():
    with h5py.File(FORMAT_1) as file:
        assert list(file["requests/outcome"].asstr()[:]) == ["completed", "rejected", "completed"]


def test_an_empty_table_keeps_its_columns_and_their_types(result):
    assert result.links.shape == (0, 4)
    assert (result.links.time_s.dtype, result.links.flows.dtype) == (np.float64, np.int64)


def test_a_result_names_its_tables(result):
    assert "flows" in dir(result)
    assert "requests: 3, flows: 3, links: 0" in repr(result)
    with pytest.raises(AttributeError, match="no table 'points'; the result has requests, flows, links"):
        _ = result.points


def test_a_result_can_be_sent_to_another_process(result):
    assert pickle.loads(pickle.dumps(result)).requests.equals(result.requests)


def test_a_result_outlives_its_file_and_leaves_it_closed(tmp_path):
    path = shutil.copy(FORMAT_1, tmp_path)
    open_before = set(Path("/dev/fd").iterdir())
    result = racksim.load(path)
    assert set(Path("/dev/fd").iterdir()) <= open_before
    os.truncate(path, 0)
    assert result.flows.finish_s.tolist() == [0.4, 1e-12, 3]


def test_a_missing_file_raises_the_usual_error(tmp_path):
    with pytest.raises(FileNotFoundError):
        racksim.load(tmp_path / "missing.h5")


@pytest.mark.parametrize("name", ["foreign.h5", "README.md"])
def test_a_foreign_file_is_refused(name):
    with pytest.raises(racksim.ResultFileError, match=f"{name}: not a racksim result"):
        racksim.load(FIXTURES / name)


def test_a_newer_file_is_refused():
    with pytest.raises(racksim.NewerFormatError, match="has format 999 and this racksim reads up to 1"):
        racksim.load(FIXTURES / "format-999.h5")


@pytest.mark.parametrize(
    "damage",
    [
        pytest.param(lambda data: data[:8], id="only the signature"),
        pytest.param(lambda data: data[:-1], id="one byte short"),
        pytest.param(lambda data: data.replace(struct.pack("d", 2.5), struct.pack("d", 2.6)), id="a number"),
    ],
)
def test_a_damaged_file_is_refused(tmp_path, damage):
    path = tmp_path / "damaged.h5"
    path.write_bytes(damage(FORMAT_1.read_bytes()))
    with pytest.raises(racksim.ResultFileError, match="truncated or damaged"):
        racksim.load(path)
