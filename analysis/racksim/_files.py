"""Writes files whole or not at all, and notices when one has been replaced."""

import os
import secrets
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Self

from racksim._errors import InputError, ResourceError, ResultFileError


def check_result_path(path: Path) -> None:
    """Refuses what the simulator's `-o` would."""
    if path.suffix in {".yaml", ".yml", ".json", ".jsonl", ".csv"}:
        raise InputError(f"'{path}' is named like an input, and the result is HDF5; end its name in .h5")
    _check_writable(path)


def _check_writable(path: Path) -> None:
    target = path.resolve()
    if not target.parent.is_dir():
        raise ResourceError(f"{path}: cannot write: there is no folder '{path.parent}'")
    if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
        raise ResourceError(f"{path}: cannot write: it is read-only, a folder or a device")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A stream whose content takes the place of the file once it is all on disk."""
    with _draft_for(path) as draft, _synced(draft) as stream:
        yield stream


def replace_together(writers: Mapping[Path, Callable[[BinaryIO], None]]) -> None:
    """Replaces no file until all are on disk, so that a failure cannot mix the tables of two results."""
    with ExitStack() as drafts:
        for path, write in writers.items():
            with _synced(drafts.enter_context(_draft_for(path))) as stream:
                write(stream)


@contextmanager
def _synced(path: Path) -> Iterator[BinaryIO]:
    with path.open("xb") as stream:
        yield stream
        stream.flush()
        os.fsync(stream.fileno())


@contextmanager
def _draft_for(path: Path) -> Iterator[Path]:
    _check_writable(path)
    target = path.resolve()
    draft = target.with_name(f".racksim-{secrets.token_hex(8)}.tmp")
    try:
        yield draft
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


@dataclass(frozen=True)
class StoredFile:
    """A file as it was when it was read."""

    path: Path
    stamp: tuple[int, int, int]

    @classmethod
    def of(cls, path: Path, stream: BinaryIO) -> Self:
        status = os.fstat(stream.fileno())
        return cls(path.resolve(), (status.st_ino, status.st_size, status.st_mtime_ns))

    def read(self) -> bytes:
        with self.path.open("rb") as stream:
            if self.of(self.path, stream) != self:
                raise ResultFileError(f"{self.path}: the file has changed since this result was read from it")
            return stream.read()
