"""The manual's links lead somewhere, and its pages can be reached."""

import re
from pathlib import Path

import pytest
from helpers import ROOT

README = ROOT / "README.md"
PAGES = [README, ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text(encoding="utf-8"))


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"(?m)^#+ (.+)", prose(page))
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def links(page):
    """The file and the anchor of each relative link and picture."""
    for target in re.findall(r'(?:\]\(|src=")(?!\w+:)([^)"]+)', prose(page)):
        name, _, anchor = target.partition("#")
        yield Path(page.parent, name or page.name).resolve(), anchor


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    broken = [
        f"{file.name}#{anchor}"
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert broken == []


def test_the_readme_leads_to_every_page():
    linked = {file for file, _ in links(README)}
    assert [page.name for page in PAGES[1:] if page.resolve() not in linked] == []
