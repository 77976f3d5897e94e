"""Follows docs/tutorial.md from top to bottom."""

import os
import re
import subprocess
import sys
from pathlib import Path


def lines_of(text):
    return [" ".join(line.split()) for line in text.splitlines() if line.strip()]


def test_the_tutorial_runs_and_prints_what_it_shows(cli, project_root):
    (cli.folder / "bin").mkdir()
    (cli.folder / "bin/racksim").symlink_to(cli.binary)
    path = os.pathsep.join([str(cli.folder / "bin"), str(Path(sys.executable).parent), os.environ["PATH"]])

    def output_of(*command):
        done = subprocess.run(
            command,
            cwd=cli.folder,
            env={**os.environ, "PATH": path},
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    page = (project_root / "docs/tutorial.md").read_text()
    for language, block in re.findall(r"^```(\w*)\n(.*?)^```", page, re.MULTILINE | re.DOTALL):
        if language == "yaml":
            cli.write(block.splitlines()[0].removeprefix("# "), block)
        elif language == "python":
            assert "ttft_s" in output_of(sys.executable, "-c", block)
        else:
            assert language == "console"
            for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
                printed = lines_of(output_of("sh", "-c", command))
                assert [line for line in lines_of(shown) if line not in printed] == [], "\n".join(printed)

    assert len((cli.folder / "requests.csv").read_text().splitlines()) == 1 + 10_000
    assert "TPOT" in (cli.folder / "chat.html").read_text()
    assert (cli.folder / "tail.png").read_bytes().startswith(b"\x89PNG")
    assert cli.json("run", "best.yaml")["workloads"]["users"]["slo_met"]
