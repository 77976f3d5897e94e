"""Two types of one name link without complaint, and one then gets the other's destructor."""

import re
from collections import defaultdict

NAMESPACE = re.compile(r"namespace ?([\w:]*) \{")
DEFINITION = re.compile(r"(?:struct|class|union|enum class|enum) (\w+)(?: final)? [:{]")


def shared_types(source):
    """The full names of the types that a formatted source defines outside anonymous namespaces."""
    scopes = []
    for line in source.splitlines():
        if line.startswith("}  // namespace"):
            scopes.pop()
        elif namespace := NAMESPACE.fullmatch(line):
            scopes.append(namespace[1])
        elif (definition := DEFINITION.match(line)) and all(scopes):
            yield "::".join([*scopes, definition[1]])


def test_types_are_found_by_their_full_names():
    source = """
namespace racksim::sizing {
class Declared;
namespace {
struct Hidden {};
}  // namespace
class Derived final : public Base {
  struct Nested {};
};
}  // namespace racksim::sizing
"""
    assert list(shared_types(source)) == ["racksim::sizing::Derived"]


def test_no_two_files_define_a_type_of_the_same_name(project_root):
    files = defaultdict(set)
    for top in ("sim", "models"):
        for path in (project_root / top).rglob("*.[ch]pp"):
            for name in shared_types(path.read_text()):
                files[name].add(path)
    assert "racksim::Fabric" in files
    assert {name: paths for name, paths in files.items() if len(paths) > 1} == {}
