"""A SentencePiece tokenizer that starts at once.

Loading a vocabulary of 250,000 pieces takes longer than embedding a question's texts. Only the
pieces that occur in a text can be in its segmentation, so the vocabulary stays on disk and
SentencePiece is handed just those. Serialised protocol buffers merge by being joined.
"""

import json
from functools import lru_cache
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

from picsense.store.database import ReadOnly, building

_SCHEMA = "CREATE TABLE pieces (piece, id, proto, PRIMARY KEY (piece, id)) WITHOUT ROWID"
_LOOK_UP = "SELECT id, proto FROM pieces WHERE piece IN (SELECT value FROM json_each(?))"
_ALWAYS = ""  # Filed under this are the pieces that every model needs.
_LONGEST_PIECE = 16  # SentencePiece's own limit.
_RECENT_TEXTS = 16
_NORMAL, _UNKNOWN = 1, 2  # Types of piece.
_BY_MERGING = b"\x18\x02"  # A trainer's spec whose model type is BPE.
# The fields that we read of a model file. SentencePiece's own generated module loads only with a
# protobuf as new as the one that it was made with, and its package does not ask for that.
_MESSAGES = """
name: "pieces.proto"
message_type {
  name: "Piece"
  field { name: "piece" number: 1 type: TYPE_STRING }
  field { name: "score" number: 2 type: TYPE_FLOAT }
  field { name: "type" number: 3 type: TYPE_INT32 default_value: "1" }
}
message_type {
  name: "Model"
  field { name: "pieces" number: 1 label: LABEL_REPEATED type: TYPE_MESSAGE type_name: "Piece" }
  field { name: "trainer_spec" number: 2 type: TYPE_BYTES }
  field { name: "normalizer_spec" number: 3 type: TYPE_BYTES }
}
"""


class Pieces:
    def __init__(self, folder: Path) -> None:
        self._pieces = ReadOnly(folder / "pieces.sqlite")
        self._rules = (folder / "rules.model").read_bytes()
        self._normaliser = self._model_of({_ALWAYS})[0]
        self._model_for = lru_cache(_RECENT_TEXTS)(self._new_model)  # Each word asks again.

    def ids(self, text: str) -> list[int]:
        """The ids of a text's pieces, with no start or end token."""
        model, ids = self._model_for(text)
        return [ids[place] for place in model.encode(text)]

    def places(self, text: str, span: tuple[int, int]) -> list[int]:
        """Which of the text's pieces overlap these characters."""
        return overlapping(self._model_for(text)[0], text, span)

    def _new_model(self, text: str) -> tuple[Any, list[int]]:
        normalised = self._normaliser.normalize(text)
        return self._model_of(
            {
                normalised[start : start + length]
                for start in range(len(normalised) + 1)
                for length in range(_LONGEST_PIECE + 1)
            }
        )

    def _model_of(self, pieces: set[str]) -> tuple[Any, list[int]]:
        """A model that has only these pieces, and their ids in the whole vocabulary."""
        from sentencepiece import SentencePieceProcessor

        rows = sorted(self._pieces.read(_LOOK_UP, [json.dumps(list(pieces))]))
        model = SentencePieceProcessor(model_proto=self._rules + b"".join(row[1] for row in rows))
        return model, [row[0] for row in rows]

    @staticmethod
    def build(model_file: bytes, folder: Path) -> None:
        """Split a SentencePiece model into a database of its pieces and a file of its rules."""
        message = _model_message()
        model = message.FromString(model_file)
        # An unknown character is priced from the rarest piece.
        rarest = min(piece.score for piece in model.pieces)
        rows = (
            (
                piece.piece if piece.type == _NORMAL and piece.score > rarest else _ALWAYS,
                number,
                message(pieces=[piece]).SerializeToString(),
            )
            for number, piece in enumerate(model.pieces)
        )
        with building(folder / "pieces.sqlite", _SCHEMA) as db:
            db.executemany("INSERT INTO pieces VALUES (?, ?, ?)", sorted(rows))
        rules = message(trainer_spec=model.trainer_spec, normalizer_spec=model.normalizer_spec)
        (folder / "rules.model").write_bytes(rules.SerializeToString())


def by_merging(ranks: dict[str, int]) -> bytes:
    """The model file of a byte-pair encoding, from the rank of the merge that makes each piece.

    The pieces are in the order of their ids, and the first is the unknown one.
    """
    model = _model_message()(trainer_spec=_BY_MERGING)
    for place, (piece, rank) in enumerate(ranks.items()):
        model.pieces.add(piece=piece, score=-rank, type=_NORMAL if place else _UNKNOWN)
    return bytes(model.SerializeToString())


def _model_message() -> Any:
    """The protobuf class of `_MESSAGES`' Model."""
    from google.protobuf import descriptor_pb2, message_factory, text_format

    file = text_format.Parse(_MESSAGES, descriptor_pb2.FileDescriptorProto())
    return message_factory.GetMessages([file])["Model"]


def overlapping(model: Any, text: str, span: tuple[int, int]) -> list[int]:
    """The positions of the pieces of `text` that overlap a span of its characters."""
    start, end = (len(model.normalize(text[:offset])) for offset in span)
    bounds = pairwise(accumulate(map(len, model.encode(text, out_type=str)), initial=0))
    return [place for place, (left, right) in enumerate(bounds) if left < end and right > start]
