from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


def pytest_addoption(parser):
    parser.addoption("--racksim-binary", type=Path, default=ROOT / "build/racksim", help="the binary to test")


@pytest.fixture(scope="session")
def project_root():
    return ROOT


@pytest.fixture(scope="session")
def racksim_binary(pytestconfig):
    binary = (pytestconfig.invocation_params.dir / pytestconfig.getoption("racksim_binary")).resolve()
    if not binary.is_file():
        pytest.fail(f"{binary} is not built; run make", pytrace=False)
    return binary
