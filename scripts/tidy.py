"""Runs clang-tidy on every C++ source of a configured build folder, a folder's files at a time.

Parsing takes most of the time, and neighbours share their headers. The files are pasted together and not
included, since some checks look only at the main file.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# Tells readability-duplicate-include that another file begins.
SEPARATOR = "#undef RACKSIM_NEXT_FILE"


def sources_of(file: Path, build: Path) -> list[Path]:
    if not file.is_relative_to(build):
        return [file]
    if not file.exists():  # The build has yet to generate it.
        return []
    names = re.findall(r'^#include "(.+\.cpp)"$', file.read_text(), re.MULTILINE)
    return [ROOT / name for name in names]


def findings(sources: list[Path], command: str, pasted: Path) -> str:
    """Empty if there are none."""
    lines: list[str] = []
    places: list[str] = []
    for source in sources:
        own = [*source.read_text().splitlines(), SEPARATOR]
        lines += own
        places += (f"{source.relative_to(ROOT)}:{number + 1}" for number in range(len(own)))
    pasted.write_text("\n".join(lines) + "\n")
    words = shlex.split(command.replace("-isystem ", "-isystem"))
    flags = [word for word in words if re.match(r"-(I|isystem|D|std=|W(?!error|no-subobject))", word)]
    options = ["--quiet", f"--config-file={ROOT / '.clang-tidy'}"]
    done = subprocess.run(
        ["clang-tidy-22", *options, pasted, "--", *flags], capture_output=True, text=True, check=False
    )
    if done.returncode == 0:
        return ""
    text = done.stdout or done.stderr or f"clang-tidy failed on {pasted}\n"
    return re.sub(rf"{re.escape(str(pasted))}:(\d+)", lambda found: places[int(found[1]) - 1], text)


def main() -> int:
    """The arguments are the build folder and, to check only some folders, the starts of their paths."""
    build = Path(sys.argv[1]).resolve()
    wanted = tuple(str(ROOT / start) for start in sys.argv[2:] or [""])
    (build / "tidy").mkdir(exist_ok=True)
    units = [
        (sources_of(Path(entry["file"]), build), entry["command"], build / "tidy" / f"unit{number}.cpp")
        for number, entry in enumerate(json.loads((build / "compile_commands.json").read_text()))
    ]
    units = [unit for unit in units if any(str(source).startswith(wanted) for source in unit[0])]
    if not units:
        sys.exit("There is no source to check.")
    units.sort(key=lambda unit: -len(unit[0]))
    failed = False
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for text in pool.map(lambda unit: findings(*unit), units):
            print(text, end="", flush=True)
            failed = failed or bool(text)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
