"""What `--help` shows first, and what it keeps apart."""

import re

import pytest

from picsense.cli import app

PAPERS = "Only for the papers' methods"


def sections(command, capsys):
    with pytest.raises(SystemExit):
        app()([command, "--help"])
    _, *parts = re.split(r"^(\S.*):\n", capsys.readouterr().out, flags=re.M)
    flags = [set(re.findall(r"^  (?:-\w, )?--([\w-]+)", part, re.M)) for part in parts[1::2]]
    return dict(zip(parts[::2], flags, strict=True))


@pytest.mark.parametrize("command", ["rank", "search", "sort", "audit", "illustrate", "story"])
def test_everyday_options_come_before_the_models(command, capsys):
    found = sections(command, capsys)
    assert list(found)[:3] == ["Arguments", "Options", "Models"]
    assert {"careful", "glossary", "lang"} <= found["Options"]
    assert {"model", "device", "weights"} <= found["Models"]


def test_the_papers_models_and_weights_come_last(capsys):
    heading, flags = sections("rank", capsys).popitem()
    assert heading == PAPERS
    assert {"paper", "classifier", "llm-url", "generator", "generated", "w-ic"} <= flags
