"""What the contracts of `lint-imports` cannot see."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import grimp

import grundy


def test_no_cycle_passes_through_a_package_itself():
    graph = grimp.build_graph("grundy", cache_dir=None)
    imported = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    order = [*TopologicalSorter(imported).static_order()]  # raises CycleError, with the cycle
    assert order.index("grundy.api") < order.index("grundy")


def test_no_module_of_grundy_is_imported_by_a_string():
    hidden = [
        f"{path}:{node.lineno}"
        for path in Path(grundy.__file__).parent.rglob("*.py")
        if "import_module" in (text := path.read_text(encoding="utf-8"))
        for node in ast.walk(ast.parse(text))
        if isinstance(node, ast.Call)
        and ast.unparse(node.func).endswith("import_module")
        and "grundy" in ast.unparse(node)
    ]
    assert hidden == []
