"""The README and the manual hang together: links, the table of pages, pictures and paths."""

import re
from pathlib import Path

import pytest

from tacmap.ui.features.help.manual import anchor_of, pages

ROOT = Path(__file__).parents[4]
README, DOCS = ROOT / "README.md", ROOT / "docs"
PAGES = [README, *sorted(DOCS.glob("*.md"))]


def found(pattern, page):
    return re.findall(pattern, page.read_text(encoding="utf-8"), re.MULTILINE)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_relative_link_and_anchor_resolves(page):
    for name, anchor in found(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            assert anchor in [anchor_of(heading) for heading in found(r"^#+ (.*)", target)], f"{name}#{anchor}"


def test_the_readme_lists_each_page_once_in_the_order_of_helps_index():
    listed = found(r"^\| \[[^]]+\]\(docs/([^)]+)\)", README)
    assert sorted(listed) == sorted(page.name for page in DOCS.glob("*.md"))
    assert listed == [page.name for page in pages()]


def test_every_picture_is_shown_and_small():
    shown = {name for page in PAGES for name in found(r"pictures/([\w-]+\.\w+)\)", page)}
    sizes = {picture.name: picture.stat().st_size for picture in (DOCS / "pictures").iterdir()}
    assert set(sizes) == shown
    assert [name for name, size in sizes.items() if size > 420_000] == []


def test_the_paths_in_the_architecture_page_exist():
    paths = found(r"`((?:\w+/)+\w+\.py)`", DOCS / "architecture.md")
    homes = (ROOT, ROOT / "tacmap", ROOT / "tacmap" / "rules" / "gurps")
    assert paths
    assert [path for path in paths if not any((home / path).exists() for home in homes)] == []
