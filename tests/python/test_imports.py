"""The package's modules form layers, counting imports inside functions and those only for type checking."""

import ast
import graphlib


def imports_of(path, package):
    """For each import, the modules that it may mean, the most specific first."""
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from ((each.name,) for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            above = package[: len(package) + 1 - node.level] if node.level else ()
            home = ".".join(filter(None, [*above, node.module]))
            yield from ((f"{home}.{each.name}", home) for each in node.names)


def test_no_module_imports_itself_through_others(project_root):
    root = project_root / "analysis"
    files = {
        ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__"): path
        for path in (root / "racksim").rglob("*.py")
    }
    graph = {
        module: {
            next((name for name in names if name in files), None)
            for names in imports_of(path, path.relative_to(root).parent.parts)
        }
        for module, path in files.items()
    }
    assert "racksim._result" in graph["racksim._loader"]
    graphlib.TopologicalSorter(graph).prepare()  # Raises a CycleError that names the modules.
