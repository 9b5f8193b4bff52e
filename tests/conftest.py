"""The two tiers of tests, and the fixtures that they share.

A test is `real` if it says so, or uses `built` or a fixture that does. These and the `data` tests
have the real models and wordnets. Every other test is quick: it has no network and no model, and
its wordnets are the miniature ones. No test sees the user's own cache.
"""

import os
import runpy
import shutil
import tempfile
from pathlib import Path

import miniature_wordnet
import pytest
from helpers import DATA, DEMO, ROOT
from huggingface_hub import constants as hub

import picsense

BUILT = Path(os.environ.get("PICSENSE_TEST_CACHE") or ROOT / ".test_cache").expanduser().absolute()
OFFLINE = ROOT / "tests" / "offline"

os.environ.update(HF_HUB_DISABLE_UPDATE_CHECK="1", CUDA_VISIBLE_DEVICES="")
for name in [name for name in os.environ if name.startswith(("PICSENSE_LLM", "PICSENSE_BABEL"))]:
    del os.environ[name]
runpy.run_path(str(OFFLINE / "sitecustomize.py"))


def pytest_configure(config):
    if os.environ.get("PICSENSE_TEST_ALL") and not DATA.is_dir():
        raise pytest.UsageError(f"PICSENSE_TEST_ALL is set, and {DATA} is missing.")
    if not hasattr(config, "workerinput"):  # Workers share the caches, to embed each photo once.
        home = tempfile.mkdtemp(prefix="picsense-tests-")
        config.add_cleanup(lambda: shutil.rmtree(home))
        miniature_wordnet.write(Path(home, "nltk_data"))
        new_cache(Path(home, "real"))
        os.environ.update(PICSENSE_TEST_HOME=home, PICSENSE_CACHE=f"{home}/real")
    config.pluginmanager.register(Tiers(Path(os.environ["PICSENSE_TEST_HOME"])))


class Tiers:
    def __init__(self, home):
        self.home, self.patch, self.last = home, pytest.MonkeyPatch(), None

    @pytest.hookimpl(tryfirst=True)  # Before -m selects.
    def pytest_collection_modifyitems(self, items):
        for item in items:
            if "built" in item.fixturenames:
                item.add_marker("real")
            if item.get_closest_marker("data") and not DATA.is_dir():
                item.add_marker(pytest.mark.skip(reason=f"needs the data in {DATA}"))

    @pytest.hookimpl(tryfirst=True)  # Before any fixture, which may change these in its turn.
    def pytest_runtest_setup(self, item):
        is_quick = not (item.get_closest_marker("real") or item.get_closest_marker("data"))
        if (item.path, is_quick) != self.last:
            self.last = item.path, is_quick
            self.patch.undo()
            self.patch.setenv("PICSENSE_CACHE", str(self.home / ("quick" if is_quick else "real")))
            if is_quick:
                self.go_offline()

    def go_offline(self):
        self.patch.setenv("PICSENSE_TEST_OFFLINE", "1")
        self.patch.setenv("PYTHONPATH", str(OFFLINE), prepend=os.pathsep)
        self.patch.setenv("PICSENSE_LEXICON_SOURCE", str(self.home / "nltk_data"))
        for name, value in {"HF_HUB_OFFLINE": True, "HF_HUB_CACHE": f"{self.home}/hub"}.items():
            self.patch.setenv(name, str(value))
            self.patch.setattr(hub, name, value)
        for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
            self.patch.delenv(name)


def new_cache(folder):
    """An empty cache that shares the real models and wordnets, which are built once."""
    folder.mkdir()
    for part in ("models", "lexicon"):
        (BUILT / part).mkdir(parents=True, exist_ok=True)
        (folder / part).symlink_to(BUILT / part)
    return folder


@pytest.fixture(scope="session")
def built():
    picsense.Ranker(device="cpu").download()
    return BUILT


@pytest.fixture(scope="session")
def ranker(built):
    return picsense.Ranker(device="cpu")


@pytest.fixture(scope="module")
def browser():
    import browsers
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield browsers.chromium(playwright)


@pytest.fixture
def fresh_cache(built, tmp_path, monkeypatch):
    """A cache of the test's own, with only the real models and wordnets in it."""
    folder = new_cache(tmp_path / "cache")
    monkeypatch.setenv("PICSENSE_CACHE", str(folder))
    return folder


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    """A cache of a quick test's own."""
    (folder := tmp_path / "cache").mkdir()
    monkeypatch.setenv("PICSENSE_CACHE", str(folder))
    return folder


@pytest.fixture
def folder(tmp_path):
    """A folder of the four demo drawings."""
    target = tmp_path / "pictures"
    target.mkdir()
    for path in DEMO:
        shutil.copyfile(path, target / path.name)
    return target


@pytest.fixture
def questions(tmp_path):
    """A question file about the demo drawings, and its gold file."""
    names = "\t".join(path.name for path in DEMO)
    rows = {
        "bat\tbaseball bat": "wooden-bat.png",
        "bat\tvampire bat": "flying-bat.png",
        "mouse\tcomputer mouse": "computer-mouse.png",
    }
    data, gold = Path(tmp_path, "data.txt"), Path(tmp_path, "gold.txt")
    data.write_text("".join(f"{row}\t{names}\n" for row in rows))
    gold.write_text("".join(f"{name}\n" for name in rows.values()))
    return data, gold
