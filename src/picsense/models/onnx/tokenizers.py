"""The kinds of tokenizer that SigLIP models have. Each is built once into the encoder's folder."""

import shutil
import string
from pathlib import Path

from picsense.models.onnx.pieces import Pieces

_END = 1
_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)


class T5Tokenizer:
    """SigLIP's: a unigram model, over lower case with no punctuation."""

    file = "spiece.model"

    def __init__(self, folder: Path) -> None:
        self._pieces = Pieces(folder)

    def ids(self, text: str, length: int) -> list[int]:
        canonical = " ".join(text.lower().translate(_NO_PUNCTUATION).split())
        return _filled(self._pieces.ids(canonical), length, padding=_END)

    @staticmethod
    def build(model_file: Path, folder: Path) -> None:
        Pieces.build(model_file.read_bytes(), folder)


class GemmaTokenizer:
    """SigLIP 2's: byte-pair encoding, over lower case."""

    file = "tokenizer.model"

    def __init__(self, folder: Path) -> None:
        from sentencepiece import SentencePieceProcessor

        self._pieces = SentencePieceProcessor(model_proto=(folder / self.file).read_bytes())

    def ids(self, text: str, length: int) -> list[int]:
        return _filled(self._pieces.encode(text.lower()), length, padding=0)

    @classmethod
    def build(cls, model_file: Path, folder: Path) -> None:
        shutil.copyfile(model_file, folder / cls.file)


def _filled(ids: list[int], length: int, padding: int) -> list[int]:
    """The ids, cut or padded to `length`: the text tower has no mask, and reads the last one."""
    ended = [*ids[: length - 1], _END]
    return ended + [padding] * (length - len(ended))
