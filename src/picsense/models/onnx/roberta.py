"""DistilRoBERTa (Liu et al., 2019; Sanh et al., 2019), which the English tagger is tuned from."""

import json
from pathlib import Path

from picsense.models.hub import Pinned
from picsense.models.onnx.bert import WEIGHTS, Bert, Inputs
from picsense.models.onnx.pieces import by_merging
from picsense.store.cache import built

MODEL = Pinned(
    "distilbert/distilroberta-base",
    "fb53ab8802853c8e4fbdbcd0529f21fc6f459b2b",
    {
        WEIGHTS: "2b11ca9cf3d2cbb44cc1a93ad96aedc2894231ae6e33e2d2268c3d7b1ff97663",
        "merges.txt": "1ce1664773c50f3e0cc8842619a93edc4624525b728b188a9e0be33b7726adc5",
        "vocab.json": "9e7f63c2d15d666b52e21d250d2e513b87c9b713cfa6987a82ed89e5e6e50655",
    },
)
_INPUTS_VERSION = 1
# The vocabulary writes a byte as its Latin-1 character, or else as one from 256 on.
_VISIBLE = [*range(33, 127), *range(161, 173), *range(174, 256)]
_BYTES = dict(enumerate(sorted({*range(256)} - {*_VISIBLE}), 256))


def inputs() -> Inputs:
    return Inputs(built(f"models/roberta-{MODEL.revision[:8]}-{_INPUTS_VERSION}", _build))


def _pieces(source: Pinned) -> bytes:
    """Its pieces that are whole characters. A rare character is unknown, not spelled in bytes."""
    ids = json.loads(source.fetch("vocab.json").read_bytes())
    merges = source.fetch("merges.txt").read_text("utf-8").split("\n")
    ranks = {merge.replace(" ", ""): rank for rank, merge in enumerate(merges)}
    pieces: dict[str, int] = {}
    for token in sorted(ids, key=ids.get)[1:]:
        piece = token.translate(_BYTES).encode("latin-1").decode(errors="replace")
        is_usable = "\ufffd" not in piece and piece.isprintable() and "▁" not in piece
        # No text has a space once it is normalised, so such a piece only keeps its place.
        name = piece.replace(" ", "▁") if is_usable else f"unused {len(pieces)}"
        pieces[name] = ranks.get(token, 0)
    return by_merging(pieces)


BERT = Bert(
    label="roberta",
    source=MODEL,
    pieces=_pieces,
    layers=6,
    epsilon=1e-5,
    prefix="roberta.",
    first_position=2,
)


def _build(folder: Path) -> None:
    from picsense.models.onnx.graph import Weights

    BERT.save_inputs(Weights(BERT.source.fetch(WEIGHTS), BERT.prefix), folder)
