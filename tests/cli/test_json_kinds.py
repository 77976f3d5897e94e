"""The commands that write result files are in tests/python/test_stored_files.py."""

import pytest


@pytest.mark.parametrize(
    ("kind", "line"),
    [
        ("check", "check chat.yaml"),
        ("topology", "topology chat.yaml"),
        ("catalog", "catalog links"),
        ("probe", "probe peak --system helios"),
        ("sweep_plan", "sweep chat.yaml --vary deployments.d.replicas=[1,2] --plan"),
    ],
)
@pytest.mark.usefixtures("chat")
def test_a_document_begins_with_its_format_and_kind(cli, kind, line):
    assert list(cli.json(*line.split()).items())[:2] == [("format", 1), ("kind", kind)]
