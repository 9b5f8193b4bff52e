"""The package's metadata, its notice and the README name the same terms."""

import re
import tomllib
from fnmatch import fnmatch

from helpers import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
ENTRIES = re.findall(r"^Files: (.+)\nTerms: (.+)", (ROOT / "NOTICE").read_text(), re.MULTILINE)
# What we write or draw ourselves.
OURS = ("*.py", "*.py[ci]", "*.typed", "*.toml", "*/NOTICE", "*/static/*", "*/templates/*")
OURS += ("*/demo/*",)


def test_the_metadata_and_the_readme_name_the_notices_terms():
    terms = {"MIT", *(name for _, each in ENTRIES for name in each.split(" AND "))}
    assert set(PROJECT["license"].split(" AND ")) == terms
    section = (ROOT / "README.md").read_text().partition("## Licences")[2]
    assert [name for name in terms if f"`{name}`" not in section] == []


def test_every_notice_is_shipped():
    notices = {path.relative_to(ROOT).as_posix() for path in (ROOT / "src").rglob("NOTICE")}
    assert set(PROJECT["license-files"]) == {"LICENSE", "NOTICE", *notices}


def test_every_data_file_has_its_terms():
    patterns = [*OURS, *(pattern for files, _ in ENTRIES for pattern in files.split())]
    files = [path for path in (ROOT / "src" / "picsense").rglob("*") if path.is_file()]
    names = [path.relative_to(ROOT).as_posix() for path in files]
    assert [name for name in names if not any(fnmatch(name, each) for each in patterns)] == []
