"""Whatever stops a command, each file that it writes is the earlier one or the whole new one."""

import functools
import itertools
import os
import resource
import shutil
import signal
import subprocess
import sys

import h5py
import pytest

SERVER = """
system: h100-node
deployments: {d: {model: {service_time: {dist: exponential, mean: 10 ms}}}}
workloads:
  w: {arrivals: {process: poisson, rate: 50/s}, requests: 300, slo: {latency: {p99: 200 ms}}}
"""
GRID = "--vary deployments.d.replicas=[1,2]"
GEMMS = "device,dtype,m,n,k,time_us\n" + "".join(
    f"h100,bf16,{m},{n},{n},{10 + n * n / 1e6 + m * n * n / 3e8}\n"
    for m in (1, 64, 512, 8192)
    for n in (512, 4096, 8192)
)

# A command, and the file that it writes.
OUTPUTS = {
    "run": ("run s.yaml -o out/r.h5", "r.h5"),
    "timeline": ("run s.yaml --timeline out/t.json", "t.json"),
    "sweep": (f"sweep s.yaml {GRID} -j 1 --resume -o out/r.h5", "r.h5"),
    "merge": ("merge 1.h5 2.h5 -o out/r.h5", "r.h5"),
    "compare": ("compare s.yaml same.yaml -o out/r.h5", "r.h5"),
    "capacity": ("capacity s.yaml -o out/r.h5", "r.h5"),
    "explain": ("explain s.yaml -o out/r.h5", "r.h5"),
    "size": ("size s.yaml -o out/r.h5", "r.h5"),
    "winner": ("size s.yaml --write out/w.yaml", "w.yaml"),
    "calibrate": ("calibrate gemm.csv -o out", "architectures/hopper.yaml"),
}

# A file is whole once it has been synced, so the calls of fsync are the moments that matter.
FAILING_FSYNC = """
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
int fsync(int descriptor) {
  static int calls;
  if (++calls != atoi(getenv("AT_CALL"))) return 0;
  raise(atoi(getenv("SIGNAL")));
  errno = ENOSPC;
  return -1;
}
"""
FULL_DISK = 0  # No signal, so the call returns.


@pytest.fixture(scope="module")
def failing_at(tmp_path_factory):
    """The environment in which a process gets a signal, or finds the disk full, at its nth fsync."""
    library = tmp_path_factory.mktemp("preload") / "fsync.so"
    compiler = ["cc", "-shared", "-fPIC", "-x", "c", "-", "-o", library]
    subprocess.run(compiler, input=FAILING_FSYNC, text=True, check=True)
    sanitizer = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
    preloading = {"LD_PRELOAD": str(library), "ASAN_OPTIONS": sanitizer}
    return lambda call, how: os.environ | preloading | {"AT_CALL": str(call), "SIGNAL": str(int(how))}


class Output:
    """A command whose file already holds an earlier result."""

    def __init__(self, cli, line, name, earlier):
        self.words = line.split()
        self.folder = cli.folder / "out"
        self.path = self.folder / name
        self.earlier = earlier
        # The last two are for the draft and, after the rename, its folder. A sweep's journal has three more.
        self.syncs = 5 if "sweep" in self.words else 2
        self.reset()

    def reset(self):
        shutil.rmtree(self.folder, ignore_errors=True)
        self.path.parent.mkdir(parents=True)
        self.path.write_bytes(self.earlier)

    def strays(self):
        files = [path for path in self.folder.rglob("*") if path.is_file() and path != self.path]
        return [path.name for path in files if path.suffix != ".journal"]


@pytest.fixture(params=OUTPUTS)
def output(request, cli, project_root):
    cli.write("s.yaml", SERVER)
    cli.write("same.yaml", "extends: s.yaml")
    cli.write("gemm.csv", GEMMS)
    if request.param == "merge":
        for part in (1, 2):
            cli("sweep", "s.yaml", *GRID.split(), "--shard", f"{part}/2", "-o", f"{part}.h5")
    line, name = OUTPUTS[request.param]
    result = (project_root / "tests/fixtures/format-1.h5").read_bytes()
    return Output(cli, line, name, result if name.endswith(".h5") else b"base: hopper\n")


def test_a_signal_at_any_moment_of_writing_leaves_one_whole_file(cli, output, failing_at):
    cli(*output.words)
    new = output.path.read_bytes()
    signals = itertools.cycle([signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
    calls = output.syncs
    for call, how in [*zip(range(1, calls + 1), signals, strict=False), (calls - 1, signal.SIGKILL)]:
        output.reset()
        cli(*output.words, status=-how, env=failing_at(call, how))
        assert output.path.read_bytes() == (new if call == calls else output.earlier)
        assert output.strays() == []
        if "--resume" in output.words:
            cli(*output.words)
            assert output.path.read_bytes() == new


def test_a_write_that_is_cut_short_keeps_the_earlier_file(cli, output):
    cli(*output.words)
    size = output.path.stat().st_size
    for limit in (0, size // 2, size - 1):
        output.reset()
        full = functools.partial(resource.setrlimit, resource.RLIMIT_FSIZE, (limit, limit))
        done = cli(*output.words, status=3, preexec_fn=full)
        assert "File too large" in done.stderr
        assert output.path.read_bytes() == output.earlier
        assert output.strays() == []


def test_a_disk_that_proves_full_only_on_syncing_keeps_the_earlier_file(cli, output, failing_at):
    done = cli(*output.words, status=3, env=failing_at(output.syncs - 1, FULL_DISK))
    assert "No space left on device" in done.stderr
    assert output.path.read_bytes() == output.earlier
    assert output.strays() == []


def test_a_reader_of_the_earlier_file_keeps_it_and_is_not_in_the_way(cli, output):
    with output.path.open("rb") as reader:
        cli(*output.words)
        assert reader.read() == output.earlier != output.path.read_bytes()


@pytest.mark.parametrize(
    "line",
    [
        line.replace("out/r.h5", "./load.txt")
        for line, _ in OUTPUTS.values()
        if "s.yaml" in line and "r.h5" in line
    ]
    + ["run s.yaml --timeline load.txt", "run s.yaml --timeline s.yaml", "run s.yaml --timeline r.h5"],
)
def test_an_output_never_replaces_an_input_nor_a_timeline_a_result(cli, line):
    cli.write("load.txt", "arrival_s\n0\n1\n")
    cli.write("s.yaml", SERVER.replace("poisson, rate: 50/s", "trace, file: load.txt"))
    cli.write("same.yaml", "extends: s.yaml")
    cli("run", "s.yaml", "-o", "r.h5")
    before = {path: path.read_bytes() for path in cli.folder.iterdir()}
    assert "choose another name" in cli(*line.split(), status=2).stderr
    assert {path: path.read_bytes() for path in cli.folder.iterdir()} == before


@pytest.mark.parametrize("mode", ["r", "r+"])
def test_a_notebook_may_hold_a_result_open_with_its_lock(cli, mode):
    cli("run", cli.write("s.yaml", SERVER), "-o", "r.h5")
    with h5py.File(cli.folder / "r.h5", mode) as held:
        cli("run", "s.yaml", "--set", "workloads.w.requests=7", "-o", "r.h5")
        assert held["requests/id"][:].tolist() == list(range(300))
    assert len(cli("export", "r.h5", "--table", "requests").stdout.splitlines()) == 1 + 7


@pytest.mark.parametrize("name", OUTPUTS)
def test_a_path_that_cannot_be_written_is_refused_before_any_work(cli, name):
    # Each would fail later with status 2, or run for hours.
    cli.write("s.yaml", SERVER.replace("requests: 300", "requests: 1e10").replace("50/s", "1e5/s"))
    cli.write("same.yaml", "extends: s.yaml")
    cli.write("gemm.csv", GEMMS.replace("h100", "unheard-of"))
    cli.write("out", "a file, where a folder should be")
    line = OUTPUTS[name][0] + ("/entries" if name == "calibrate" else "")
    assert "cannot write 'out/" in cli(*line.split(), status=3).stderr


def test_a_timeline_that_the_result_would_replace_is_warned_of(cli):
    done = cli("run", cli.write("s.yaml", SERVER), "--timeline", "./r.h5", "-o", "r.h5")
    assert "--timeline: names the same file as -o" in done.stderr


@pytest.mark.parametrize("line", ["export r.h5 --table requests", "run s.yaml --json", "topology s.yaml"])
def test_standard_output_on_a_full_disk_is_an_error(cli, line):
    cli("run", cli.write("s.yaml", SERVER), "-o", "r.h5")
    with (cli.folder / "redirected").open("w") as file:
        done = subprocess.run(
            [cli.binary, *line.split()],
            cwd=cli.folder,
            stdout=file,
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        )
    assert done.returncode == 3
    assert "cannot write" in done.stderr


# Each writer of the package, in a child of one Python, since starting another takes a second.
PYTHON_WRITERS = """
import os, resource, signal, sys
import pyarrow.parquet, racksim, racksim.report

result = racksim.load(sys.argv[1])
writers = {
    "h5": result.save,
    "csv": lambda path: result.to_csv(path, "requests"),
    "parquet": lambda path: result.to_parquet(path, "requests"),
    "html": lambda path: racksim.report.write(result, path),
}
for kind, write in writers.items():
    for how in sys.argv[2:]:
        if os.fork() == 0:
            if how == "full":
                resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20))
            else:
                os.fsync = lambda descriptor: signal.raise_signal(signal.Signals[how])
            try:
                write(f"{how}.{kind}")
            except (OSError, KeyboardInterrupt):
                os._exit(3)
            os._exit(0)
        print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
"""


def test_the_python_package_keeps_earlier_files_too(tmp_path, project_root):
    statuses = {"full": 3, "SIGINT": 3, "SIGTERM": -signal.SIGTERM, "SIGKILL": -signal.SIGKILL}
    files = [tmp_path / f"{how}.{kind}" for kind in ("h5", "csv", "parquet", "html") for how in statuses]
    for file in files:
        file.write_text("earlier")
    line = [sys.executable, "-B", "-c", PYTHON_WRITERS, project_root / "tests/fixtures/format-1.h5"]
    done = subprocess.run([*line, *statuses], cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert list(map(int, done.stdout.split())) == [*statuses.values()] * 4, done.stderr
    assert [file.read_text() for file in files] == ["earlier"] * len(files)
