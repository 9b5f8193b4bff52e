import io
import json
import os
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
from PIL import Image

import picsense
from picsense.demo import PICTURES as DEMO

ROOT = Path(__file__).resolve().parents[1]
DATA = ROOT.parent / "shared" / "data"
BIN = Path(sys.executable).parent
COMPUTER_MOUSE, FIELD_MOUSE, FLYING_BAT, WOODEN_BAT = DEMO
ANIMAL, CLUB = "wn30:02139199-n", "wn30:02806379-n"


def command(*arguments):
    return [BIN / "picsense", *map(str, arguments)]


def cli(*arguments, **environment):
    return subprocess.run(
        command(*arguments), capture_output=True, text=True, env=os.environ | environment
    )


def cli_json(*arguments, **environment):
    done = cli(*arguments, "--json", **environment)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def cli_error(*arguments, **environment):
    done = cli(*arguments, **environment)
    assert done.returncode != 0
    assert done.stdout == ""
    assert "Traceback" not in done.stderr
    return done.stderr


def name_of(picture):
    return Path(picture.path).name


def scores(ranking):
    return {name_of(picture): picture.score for picture in ranking.pictures}


def encoded(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def add_noise_pictures(folder, count):
    folder.mkdir(exist_ok=True)
    for number in range(count):
        pixels = np.random.default_rng(number).integers(0, 256, (8, 8, 3), np.uint8)
        Image.fromarray(pixels).save(folder / f"noise-{number}.png")
    return folder


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def running(arguments, **options):
    with subprocess.Popen(list(map(str, arguments)), **options) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def serving(*arguments):
    """`picsense serve` on a free port. Yields its address."""
    with running(command("serve", *arguments, "--port", 0), stdout=subprocess.PIPE) as process:
        line = process.stdout.readline().decode()
        yield (
            next(word for word in line.split() if word.startswith("http"))
            .split("/?")[0]
            .rstrip("/")
        )


@contextmanager
def stand_in(respond):
    """A local HTTP server. `respond(request)` gives a status, a body and perhaps headers."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            self.body = self.rfile.read(int(self.headers.get("content-length", 0)))
            requests.append(self)
            status, body, *headers = respond(self)
            data = body if isinstance(body, bytes) else json.dumps(body).encode()
            self.send_response(status)
            for name, value in {"Content-Length": len(data), **dict(*headers)}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(data)

        do_GET = do_POST = answer  # noqa: N815

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", requests
        server.shutdown()


class Fixed(picsense.Encoder):
    """Texts have the vectors in a table, and a picture's vector is its colour."""

    name = "fixed"
    logit_scale = 1.0

    def __init__(self, table=(), other=(1, 1, 1)):
        self.table, self.other = dict(table), other

    def embed_texts(self, texts):
        return np.array([self.table.get(text, self.other) for text in texts], float)

    def embed_pictures(self, pictures):
        return np.array([picture.getpixel((0, 0)) for picture in pictures], float)


class Miniature(picsense.Lexicon):
    name = "miniature"
    languages = ("en", "it")

    def __init__(self, *senses):
        self.all = senses

    def senses(self, word, lang="en"):
        return [sense for sense in self.all if word in sense.lemmas]

    def sense(self, sense_id, lang="en"):
        return next((sense for sense in self.all if sense.id == sense_id), None)

    def base_forms(self, word, lang="en"):
        return [word.removesuffix("s")]
