"""The default install has all that it needs."""

import ast
import io
import re
import shlex
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest
import sentencepiece
from helpers import DEMO, ROOT
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from picsense import errors
from picsense.cli import app
from picsense.models.onnx.pieces import Pieces

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


def imported_packages():
    for path in (ROOT / "src").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.partition(".")[0]


def test_all_that_the_source_imports_is_declared():
    extras = [each for name, each in PROJECT["optional-dependencies"].items() if name != "dev"]
    lines = [line for listed in (PROJECT["dependencies"], *extras) for line in listed]
    declared = {canonicalize_name(Requirement(line).name) for line in lines}
    providers = packages_distributions()
    undeclared = {
        name
        for name in set(imported_packages()) - {"picsense", *sys.stdlib_module_names}
        if declared.isdisjoint(map(canonicalize_name, providers.get(name, [name])))
    }
    assert undeclared == set()


@pytest.mark.parametrize(
    ("machine", "version", "has_wheel"),
    [
        ("x86_64", "#1 SMP PREEMPT_DYNAMIC Debian 6.1.0-1", True),
        ("aarch64", "#1 SMP PREEMPT_DYNAMIC Debian 6.1.0-1", False),
        ("AMD64", "10.0.22631", True),
        ("ARM64", "10.0.22631", False),
        ("arm64", "Darwin Kernel Version 23.0.0: Fri Sep 15", True),
        ("arm64", "Darwin Kernel Version 22.6.0: Wed Jul  5", False),
        ("x86_64", "Darwin Kernel Version 22.6.0: Wed Jul  5", False),
    ],
)
def test_pylibjxl_is_asked_for_only_where_it_has_a_wheel(machine, version, has_wheel):
    [line] = [line for line in PROJECT["dependencies"] if line.startswith("pylibjxl")]
    system = {"platform_machine": machine, "platform_version": version, "python_version": "3.12"}
    assert Requirement(line).marker.evaluate(system) == has_wheel


def test_a_tokenizer_is_built_where_sentencepieces_generated_module_cannot_load(
    tmp_path, monkeypatch
):
    texts = ["a bat flies at night", "she hit the ball with her bat", "the café is shut"]
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(texts), model_writer=(model := io.BytesIO()), vocab_size=25
    )
    (tmp_path / "whole.model").write_bytes(model.getvalue())
    monkeypatch.setitem(sys.modules, "sentencepiece.sentencepiece_model_pb2", None)
    Pieces.build((tmp_path / "whole.model").read_bytes(), tmp_path)
    whole = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
    for text in [*texts, "ｂａｔ 蝙蝠"]:
        assert Pieces(tmp_path).ids(text) == whole.encode(text)


@pytest.mark.real
def test_the_readmes_compare_needs_no_extra(questions, monkeypatch, capsys):
    [example] = re.findall("`picsense (compare .*?)`", (ROOT / "README.md").read_text())
    arguments = [str(DEMO[0].parent) if each == "DIR" else each for each in shlex.split(example)]
    monkeypatch.chdir(questions[0].parent)
    monkeypatch.setattr(errors, "has_extra", lambda extra: False)
    app()(arguments, standalone_mode=False)
    assert "3 questions" in capsys.readouterr().out
