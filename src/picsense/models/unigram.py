"""A SentencePiece unigram tokenizer that starts at once.

Loading a vocabulary of 250,000 pieces takes longer than embedding a question's texts. Only the
pieces that occur in a text can be in its segmentation, so the vocabulary stays on disk and the
tokenizers library is handed just those.
"""

import json
from pathlib import Path

from picsense.database import ReadOnly, building

_SCHEMA = "CREATE TABLE pieces (piece TEXT PRIMARY KEY, id INTEGER, score REAL) WITHOUT ROWID"
_LOOK_UP = "SELECT piece, id, score FROM pieces WHERE piece IN (SELECT value FROM json_each(?))"
_LONGEST_PIECE = 16  # SentencePiece's own limit.


class Unigram:
    def __init__(self, folder: Path) -> None:
        from tokenizers import Tokenizer

        self._pieces = ReadOnly(folder / "pieces.sqlite")
        self._rules = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._model = json.loads((folder / "tokenizer.json").read_bytes())["model"]

    def ids(self, text: str) -> list[int]:
        """With no start or end token."""
        from tokenizers.models import Unigram as Model

        normalised = self._rules.normalizer.normalize_str(text)
        words = [word for word, _ in self._rules.pre_tokenizer.pre_tokenize_str(normalised)]
        wanted = {
            word[start : start + length]
            for word in words
            for start in range(len(word))
            for length in range(1, min(_LONGEST_PIECE, len(word) - start) + 1)
        }
        wanted |= {f"<0x{byte:02X}>" for byte in "".join(words).encode()}
        wanted |= {piece for piece, _ in self._model["vocab"]}
        rows = self._pieces.read(_LOOK_UP, [json.dumps(list(wanted))])
        model = Model(
            [(piece, score) for piece, _, score in rows],
            unk_id=[piece for piece, _, _ in rows].index(self._model["vocab"][0][0]),
            byte_fallback=self._model["byte_fallback"],
        )
        return [rows[token.id][1] for word in words for token in model.tokenize(word)]

    @staticmethod
    def build(tokenizer_json: Path, folder: Path) -> None:
        """Split a hub tokenizer into its pieces, and its rules with next to no vocabulary."""
        rules = json.loads(tokenizer_json.read_bytes())
        model = rules["model"]
        # The pieces before the unknown one are control tokens, which no text may spell.
        pieces = list(enumerate(model["vocab"]))[model["unk_id"] :]
        with building(folder / "pieces.sqlite", _SCHEMA) as db:
            rows = sorted((piece, number, score) for number, (piece, score) in pieces)
            db.executemany("INSERT OR IGNORE INTO pieces VALUES (?, ?, ?)", rows)
        # An unknown character is priced from the rarest piece, so that one is always handed over.
        always = [model["vocab"][model["unk_id"]], min(model["vocab"], key=lambda row: row[1])]
        small = {"type": "Unigram", "vocab": always, "unk_id": 0}
        rules["model"] = small | {"byte_fallback": model.get("byte_fallback", False)}
        rules["added_tokens"] = []
        (folder / "tokenizer.json").write_text(json.dumps(rules))
