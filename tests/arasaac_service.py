"""A stand-in for ARASAAC's two hosts, on 127.0.0.1. Its pictures are plain colours, one an id."""

import json
import os
import re
from contextlib import contextmanager
from unittest.mock import patch

from helpers import encoded, stand_in
from PIL import Image


def picture(number):
    return encoded(Image.new("RGB", (50, 50), (number % 256, number // 256 % 256, 200)), "PNG")


def lists_in(folder):
    return {path.stem: json.loads(path.read_bytes()) for path in folder.glob("*.json")}


class StandIn:
    def __init__(self, lists):
        """`lists` has the records by language."""
        self.lists, self.requests, self.agents = lists, [], set()
        self.faults = {}
        """By path, the status and body to answer with instead."""

    @property
    def fetched(self):
        """The ids of the pictures that were asked for, with any repeats."""
        return sorted(int(path.split("/")[2]) for path in self.requests if path.endswith(".png"))

    def answer(self, request):
        self.requests.append(path := request.path)
        self.agents.add(request.headers["User-Agent"])
        if path in self.faults:
            return self.faults[path]
        if records := self.lists.get(path.removeprefix("/v1/pictograms/all/")):
            return 200, records
        if found := re.fullmatch(r"/pictograms/(\d+)/\1_500\.png", path):
            return 200, picture(int(found[1]))
        return 404, b""


@contextmanager
def serving(lists):
    """Yields the `StandIn`, with PICSENSE_ARASAAC_URL set to it."""
    service = StandIn(lists)
    with (
        stand_in(service.answer) as (address, _),
        patch.dict(os.environ, PICSENSE_ARASAAC_URL=address, no_proxy="127.0.0.1"),
    ):
        yield service
