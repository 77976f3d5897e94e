"""Runs the simulator as a child process, which never outlives the call or this process."""

import errno
import signal
import subprocess
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from racksim._binary import cannot_start, find_binary
from racksim._errors import InputError, InternalError, RacksimError, ResourceError

OnProgress = Callable[[float], None]

_ERROR_BY_STATUS = {2: InputError, 3: ResourceError, 4: InternalError}
_CRASHES = {signal.SIGABRT, signal.SIGBUS, signal.SIGFPE, signal.SIGILL, signal.SIGSEGV}


def call(
    words: Sequence[str],
    *,
    on_progress: OnProgress | None = None,
    folder: Path | None = None,
    stdout: int | IO[bytes] = subprocess.DEVNULL,
) -> list[str]:
    """Runs a command that writes its result to a file, which may be `stdout`, and returns its warnings.

    An exception from `on_progress`, like a KeyboardInterrupt, stops the simulator.
    """
    warnings: list[str] = []
    others: list[str] = []
    with _started([*words, "--progress"] if on_progress else words, stdout, folder) as child:
        for line in child.stderr or ():
            if on_progress and line.startswith("progress: "):
                on_progress(float(line.removeprefix("progress: ")))
            elif line.startswith("warning: "):
                warnings.append(line.removeprefix("warning: ").rstrip())
            else:
                others.append(line.rstrip())
        child.wait()
    if child.returncode != 0:
        raise _failure(child.returncode, "\n".join(others))
    return warnings + others


def ask(words: Sequence[str]) -> str:
    """Runs a command for what it prints."""
    with _started(words, subprocess.PIPE, None) as child:
        printed, message = child.communicate()
    if child.returncode != 0:
        raise _failure(child.returncode, message.rstrip())
    return printed


def simulator_version() -> str:
    return ask(["--version"]).strip()


@contextmanager
def _started(
    words: Sequence[str], stdout: int | IO[bytes], folder: Path | None
) -> Iterator["subprocess.Popen[str]"]:
    binary = find_binary()
    try:
        child = subprocess.Popen(
            [binary, *words],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="backslashreplace",
        )
    except OSError as error:
        if error.errno == errno.E2BIG:
            raise InputError(
                "overrides or values to vary are too long for a command line; put them in the scenario"
            ) from error
        if error.errno in (errno.EAGAIN, errno.EMFILE, errno.ENFILE, errno.ENOMEM):
            raise ResourceError(f"cannot start the simulator: {error.strerror}") from error
        raise cannot_start(binary, str(error.strerror)) from error
    with child:
        try:
            with _killed_if_orphaned(child.pid):
                yield child
        finally:
            # Its journal and its result file are safe against a kill.
            child.kill()
            child.wait()


@contextmanager
def _killed_if_orphaned(pid: int) -> Iterator[None]:
    # However this process dies, the pipe closes. prctl would need preexec_fn, which threads forbid.
    script = f"read line || kill -9 {pid}"
    with subprocess.Popen(["/bin/sh", "-c", script], stdin=subprocess.PIPE, start_new_session=True) as guard:
        try:
            yield
        finally:
            guard.kill()


def _failure(status: int, message: str) -> RacksimError:
    if status in _ERROR_BY_STATUS:
        return _ERROR_BY_STATUS[status](message)
    if status > 0:  # The dynamic loader's; ours has 1 only with --require-slo.
        return cannot_start(find_binary(), message or f"exit status {status}")
    how = f"signal {-status} ({signal.strsignal(-status)})"
    if -status in _CRASHES:
        text = f"racksim crashed with {how}; please report it with the scenario and the seed"
        return InternalError(f"{text}\n{message}".rstrip())
    hint = "; the machine may be out of memory" if -status == signal.SIGKILL else ""
    return ResourceError(f"racksim was stopped by {how}{hint}")
