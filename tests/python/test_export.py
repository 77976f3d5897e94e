import numpy as np
import pandas as pd
import pytest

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
