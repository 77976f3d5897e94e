"""Holds the Markdown's relative links to the files and headings that they name."""

import json
import re
from collections import Counter

import pytest

FENCED = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\((?![a-z]+:)([^)\s]+)\)")


def pages_of(root):
    folders = ("analysis", "docs", "measurements", "scenarios", "tests")
    found = (path for folder in folders for path in (root / folder).rglob("*"))
    return [*root.glob("*.md"), *sorted(path for path in found if path.suffix in (".md", ".ipynb"))]


def prose_of(page):
    text = page.read_text()
    if page.suffix == ".ipynb":
        cells = json.loads(text)["cells"]
        text = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown")
    return FENCED.sub("", text)


def anchors_of(page):
    """As GitHub makes them, which numbers a heading that repeats."""
    seen = Counter()
    for heading in re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE):
        anchor = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
        yield f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor
        seen[anchor] += 1


def broken_links(page):
    for link in LINK.findall(prose_of(page)):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            yield link


def test_every_relative_link_leads_to_its_file_and_heading(project_root):
    pages = pages_of(project_root)
    assert project_root / "docs/commands.md" in pages
    assert [
        f"{page.relative_to(project_root)}: {link}" for page in pages for link in broken_links(page)
    ] == []


def test_the_readme_leads_to_every_page_of_the_manual(project_root):
    linked = {link.partition("#")[0] for link in LINK.findall(prose_of(project_root / "README.md"))}
    assert {f"docs/{page.name}" for page in project_root.glob("docs/*.md")} - linked == set()


@pytest.mark.parametrize(
    ("link", "is_broken"),
    [
        ("b.md#run---ranges", False),
        ("b.md#limits-1", False),
        ("#own", False),
        ("https://example.org/c.md", False),
        ("c.md", True),
        ("b.md#limits-2", True),
        ("b.md#a-comment", True),
        ("#limits", True),
    ],
)
def test_a_missing_file_or_heading_is_found(tmp_path, link, is_broken):
    (tmp_path / "a.md").write_text(f"# Own\n\nSee [this]({link}).\n")
    (tmp_path / "b.md").write_text("# `run --ranges`\n## Limits\n## Limits\n```sh\n# A comment\n```\n")
    assert list(broken_links(tmp_path / "a.md")) == ([link] if is_broken else [])
