"""Every relative link in the manual leads to a file, and every anchor to a heading."""

import re
from collections import Counter
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt
from markdown_it.token import Token

ROOT = Path(__file__).parents[2]
README = ROOT / "README.md"
DOCS = sorted((ROOT / "docs").rglob("*.md"))


def tokens_of(page: Path) -> list[Token]:
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def links_in(page: Path) -> list[str]:
    """The targets of a page's links and images."""
    inline = [child for token in tokens_of(page) for child in token.children or ()]
    return [target for one in inline if (target := one.attrGet("href") or one.attrGet("src"))]


def anchors_in(page: Path) -> set[str]:
    """The anchors that GitHub gives a page's headings. It numbers a repeated one."""
    anchors, seen = set(), Counter()
    for token, following in pairwise(tokens_of(page)):
        if token.type == "heading_open":
            title = "".join(child.content for child in following.children)
            slug = re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-")
            anchors.add(f"{slug}-{seen[slug]}" if seen[slug] else slug)
            seen[slug] += 1
    return anchors


def broken_links_in(page: Path) -> list[str]:
    broken = []
    for link in links_in(page):
        url = urlsplit(link)
        if url.scheme:
            continue
        target = page.parent / unquote(url.path) if url.path else page
        anchor = unquote(url.fragment)
        if not target.exists() or (anchor and anchor not in anchors_in(target)):
            broken.append(link)
    return broken


@pytest.mark.parametrize("page", [README, ROOT / "CHANGELOG.md", *DOCS], ids=lambda page: page.name)
def test_every_relative_link_resolves(page):
    assert broken_links_in(page) == []


def test_the_readme_links_to_every_page():
    linked = {ROOT / urlsplit(link).path for link in links_in(README)}
    assert set(DOCS) - linked == set()


def test_a_missing_file_image_or_heading_is_found(tmp_path):
    (tmp_path / "other.md").write_text("# A client's `pack`\n\n```sh\n# comment\n```\n")
    page = tmp_path / "page.md"
    page.write_text(
        "# Top\n\n## Top\n\n"
        "[a](#top-1) [b](other.md#a-clients-pack) [c](https://example.org/x) `[d](code.md)`\n\n"
        "| [e](gone.md) | ![f](gone.png) |\n| --- | --- |\n| [g](#gone) | [h](other.md#comment) |\n"
    )
    assert broken_links_in(page) == ["gone.md", "gone.png", "#gone", "other.md#comment"]
