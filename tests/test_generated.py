"""`make generated` must not fall behind the tools and the encoders."""

import re

from helpers import ROOT

from picsense.models.onnx.table import SPECS


def test_it_names_every_tool_and_calibrates_every_encoder():
    [recipe] = re.findall(r"^generated:.*\n((?:\t.*\n)+)", (ROOT / "Makefile").read_text(), re.M)
    tools = {path.name for path in (ROOT / "tools").glob("*.py")}
    tools |= {path.parent.name for path in (ROOT / "tools").glob("*/__main__.py")}
    assert set(re.findall(r"tools/(\S+)", recipe)) == tools
    assert set(re.findall(r"calibrate\.py (\S+)", recipe)) == {each.source.name for each in SPECS}
