import os
import signal
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


def pytest_addoption(parser):
    parser.addoption("--racksim-binary", type=Path, default=ROOT / "build/racksim", help="the binary to test")
    parser.addoption("--seeds", default="1..40", metavar="FIRST..LAST", help="the random scenarios to test")


def chosen_binary(config):
    return (config.invocation_params.dir / config.getoption("racksim_binary")).resolve()


def pytest_configure(config):
    # For the Python package, in this process and in the kernels and workers that tests start.
    os.environ["RACKSIM_BINARY"] = str(chosen_binary(config))
    # A shell ignores Ctrl-C for a job in the background, and the processes that tests interrupt would too.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def project_root():
    return ROOT


@pytest.fixture(scope="session")
def racksim_binary(pytestconfig):
    binary = chosen_binary(pytestconfig)
    if not binary.is_file():
        pytest.fail(f"{binary} is not built; run make", pytrace=False)
    return binary
