"""The typed keywords are the real ones, and the public functions use them."""

import inspect
from dataclasses import fields
from typing import Unpack, get_origin

import pytest

import picsense
from picsense import methods
from picsense.documents.export.design import Design, DesignKeywords
from picsense.keywords import FolderKeywords, ModelKeywords
from picsense.library import export
from picsense.ranker import declared_options


def test_the_typed_keywords_are_those_that_are_taken():
    models = set(ModelKeywords.__annotations__)
    assert models == {*declared_options(map(methods.find, methods.names())), "indexed"}
    library = set(inspect.signature(picsense.Library).parameters) - {"folder", "ranker"}
    assert set(FolderKeywords.__annotations__) == models | library
    assert {"title", *DesignKeywords.__annotations__} == {each.name for each in fields(Design)}


EXPORTED = [getattr(picsense, name) for name in picsense.__all__]


@pytest.mark.parametrize("function", [*filter(inspect.isfunction, EXPORTED), export.save])
def test_no_public_function_takes_just_any_keyword(function):
    parameters = inspect.signature(function).parameters.values()
    rest = [each.annotation for each in parameters if each.kind is each.VAR_KEYWORD]
    assert [*map(get_origin, rest)] in ([], [Unpack])
