"""The page's main paths in the system's Firefox, which Playwright cannot drive."""

import json
import os
import shutil
import subprocess

import pytest
from helpers import (
    DEMO,
    WOODEN_BAT,
    free_port,
    is_listening,
    running,
    serving,
    stand_in,
    wait_until,
)
from marionette_driver.marionette import Marionette
from pages import SECONDS, table

pytestmark = pytest.mark.real


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module")
def firefox(tmp_path_factory, downloads):
    """Whatever it would ask of another host goes to a proxy that refuses."""
    path = shutil.which("firefox-esr") or shutil.which("firefox")
    if path is None:
        missing = pytest.fail if os.environ.get("PICSENSE_TEST_ALL") else pytest.skip
        missing("needs Firefox (Debian: apt-get install firefox-esr)")
    profile, port = tmp_path_factory.mktemp("firefox"), free_port()
    with stand_in(lambda request: (403, b"")) as (proxy, _):
        proxy_port = int(proxy.rpartition(":")[2])
        preferences = {
            "marionette.port": port,
            "browser.download.folderList": 2,
            "browser.download.dir": str(downloads),
            "browser.download.alwaysOpenPanel": False,
            "app.update.disabledForTesting": True,
            "datareporting.healthreport.uploadEnabled": False,
            "datareporting.policy.dataSubmissionEnabled": False,
            "datareporting.usage.uploadEnabled": False,
            "network.captive-portal-service.enabled": False,
            "network.connectivity-service.enabled": False,
            "network.dns.disabled": True,
            "network.proxy.type": 1,
            "network.proxy.allow_bypass": False,
            "network.proxy.failover_direct": False,
            **{f"network.proxy.{scheme}": "127.0.0.1" for scheme in ("http", "ssl")},
            **{f"network.proxy.{scheme}_port": proxy_port for scheme in ("http", "ssl")},
        }
        lines = (
            f'user_pref("{name}", {json.dumps(value)});' for name, value in preferences.items()
        )
        (profile / "user.js").write_text("\n".join(lines))
        arguments = [path, "--headless", "--marionette", "--no-remote", "--profile", profile]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with running(arguments, env=os.environ | {"HOME": str(profile)}, **quiet):
            wait_until(lambda: is_listening(port))
            firefox = Marionette(port=port)
            firefox.start_session({"timeouts": {"implicit": 1000 * SECONDS}})
            yield firefox
            firefox.delete_session()


@pytest.fixture(scope="module")
def address(built):
    with serving(WOODEN_BAT.parent, "--no-names") as address:
        yield address


def find(firefox, selector):
    return firefox.find_element("css selector", selector)


def press(firefox, label):
    firefox.find_element("xpath", f"//button[contains(., '{label}')][not(@disabled)]").click()


def wait_for(firefox, selector, text):
    script = "return document.querySelector(arguments[0])?.textContent ?? ''"
    wait_until(lambda: text in firefox.execute_script(script, [selector]), SECONDS)


def test_rank_uploads_change_the_sense_and_reload(firefox, address):
    firefox.navigate(f"{address}/#rank")
    find(firefox, "#files").send_keys("\n".join(map(str, DEMO)))
    find(firefox, "#phrase").send_keys("baseball bat")
    wait_for(firefox, ".best", "wooden-bat.png")
    press(firefox, "nocturnal")
    wait_for(firefox, ".best", "flying-bat.png")
    firefox.refresh()
    wait_for(firefox, ".best", "flying-bat.png")
    wait_until(lambda: find(firefox, ".best img").get_property("naturalWidth") == 320, SECONDS)


def test_search_go_back_and_sort(firefox, address):
    firefox.navigate(f"{address}/#search?phrase=baseball+bat")
    wait_for(firefox, "#verdict", "of 4")
    press(firefox, "nocturnal")
    wait_for(firefox, "#results .tile", "flying-bat.png")
    firefox.go_back()
    wait_for(firefox, "#results .tile", "wooden-bat.png")
    find(firefox, "nav [href^='#sort']").click()
    find(firefox, "#sort-word").send_keys("mouse")
    press(firefox, "Sort")
    wait_for(firefox, "#groups", "rodents")


def test_correct_a_list_and_download_it(firefox, address, downloads):
    firefox.navigate(f"{address}/#list")
    find(firefox, "#vocabulary").send_keys("word,phrase\nbat,baseball bat")
    press(firefox, "Find pictures")
    find(firefox, ".face").click()
    find(firefox, "#picker [aria-label='Use flying-bat.png']").click()
    wait_for(firefox, ".card", "Corrected")
    firefox.refresh()
    press(firefox, "CSV")
    saved = downloads / "bat.csv"
    wait_until(lambda: saved.is_file() and saved.stat().st_size, SECONDS)
    assert [row["picture"] for row in table(saved.read_bytes())] == ["flying-bat.png"]
