"""The build is optimised, repeatable and self-contained without being asked."""

import json
import os
import re
import shutil
import subprocess


def files_that_match(root, globs, pattern):
    files = [path for glob in globs for path in root.glob(glob)]
    assert files
    return [path.name for path in files if re.search(pattern, path.read_text())]


def test_plain_cmake_optimises_and_never_fuses_a_multiplication_with_an_addition(project_root, tmp_path):
    line = [shutil.which("cmake"), "-S", project_root, "-B", tmp_path, "-GNinja", "-DRACKSIM_TESTS=OFF"]
    plain = {name: value for name, value in os.environ.items() if name != "CMAKE_BUILD_TYPE"}
    subprocess.run(line, env=plain, capture_output=True, check=True)
    commands = [each["command"] for each in json.loads((tmp_path / "compile_commands.json").read_text())]
    assert commands
    for command in commands:
        assert re.search(r" -O[23] ", command)
        assert " -ffp-contract=off " in command


def test_the_build_downloads_nothing(project_root):
    fetching = r"FetchContent|ExternalProject|file\(DOWNLOAD"
    assert files_that_match(project_root, ["CMakeLists.txt", "cmake/*.cmake"], fetching) == []
    assert not (project_root / ".gitmodules").exists()


def test_no_draw_comes_from_a_standard_distribution_since_those_differ_between_libraries(project_root):
    varying = r"std::(\w+_distribution|(ranges::)?(shuffle|sample)|random_device)\b"
    assert files_that_match(project_root, ["sim/**/*.[ch]pp", "models/**/*.[ch]pp"], varying) == []
