import json
import subprocess

import pytest


class CommandLine:
    """Runs the binary in a scratch folder."""

    def __init__(self, binary, folder):
        self.binary = binary
        self.folder = folder

    def __call__(self, *words, status=0, **options):
        command = [self.binary, *map(str, words)]
        done = subprocess.run(
            command, cwd=self.folder, capture_output=True, text=True, timeout=300, check=False, **options
        )
        assert done.returncode == status, done.stderr
        return done

    def json(self, *words):
        return json.loads(self(*words, "--json").stdout)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return name


@pytest.fixture
def cli(racksim_binary, tmp_path):
    return CommandLine(racksim_binary, tmp_path)


@pytest.fixture
def chat(cli):
    return cli.write(
        "chat.yaml",
        """
system: {preset: mi300x-node}
deployments:
  d: {model: llama-3.1-8b, replicas: 2, parallel: {tensor: 2}}
workloads:
  w:
    arrivals: {process: poisson, rate: 20/s}
    requests: 3000
    input_tokens: {dist: uniform, min: 100, max: 2000}
    output_tokens: {dist: uniform, min: 1, max: 100}
    slo: {ttft: {p99: 2 s}}
""",
    )
