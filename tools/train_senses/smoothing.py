"""The table: each sense's summary, smoothed with all that is known of the sense, and compressed."""

import re
from collections import Counter, defaultdict
from functools import cache

import numpy as np
from corpora import Label
from encoder import Batched
from scipy import sparse
from scipy.cluster.vq import kmeans2, vq

from picsense.disambiguation.table import Table, key, summary
from picsense.language import text
from picsense.lexicon import Lexicon, Sense
from picsense.models.onnx.minilm import MiniLM
from picsense.support.vectors import softmax, unit

_DIMENSIONS, _BYTES = 256, 64
# What each source adds to a sense's own summary, which has 1.
_MENTIONING, _MENTIONED, _SENTENCES = 1.5, 0.7, 2.5
_COMMONEST = 1500  # Glosses. A word that more of them have says nothing about any.


def build(
    senses: list[Sense],
    lexicon: Lexicon,
    encoder: Batched,
    languages: Counter[str],
    labels: list[Label],
) -> Table:
    row = {sense.id: number for number, sense in enumerate(senses)}
    own = unit(encoder.texts([summary(sense, lexicon) for sense in senses]))
    centre = own.mean(axis=0)
    own = unit(own - centre)

    links = {(row[s.id], row[to]) for s in senses for ids in s.relations.values() for to in ids}
    neighbours = _means(_matrix(links, len(senses), len(senses)), 0)

    def spread(vectors: np.ndarray) -> np.ndarray:
        """Plus the mean of those one link away, and of those two away."""
        return vectors + neighbours @ (vectors + neighbours @ vectors)

    smooth = spread(own)
    mentions = _mentions(senses, row, lexicon, own, unit(smooth))
    mentioning, mentioned = _means(mentions, 2), _means(mentions.T, 1)
    smooth += _MENTIONING * mentioning @ own + _MENTIONED * mentioned @ own

    sentences = unit(unit(encoder.texts([label.usage.phrase for label in labels])) - centre)
    uses = {(row[label.sense], number) for number, label in enumerate(labels)}
    used = _means(_matrix(uses, len(senses), len(labels)), 2) @ (sentences - sentences.mean(axis=0))
    vectors = unit(smooth + _SENTENCES * (spread(used) + _MENTIONED * mentioned @ used))

    basis = _basis(vectors)
    codebooks, codes = _quantised(vectors @ basis)
    keys, first = np.unique(np.array([*map(key, senses)], np.uint64), return_index=True)
    counts = np.array([min(languages[sense.id], 255) for sense in senses], np.uint8)
    fingerprint = np.array(MiniLM.fingerprint)
    return Table(keys, counts[first], codes[first], codebooks, centre, basis, fingerprint)


def _matrix(pairs: set[tuple[int, int]], rows: int, columns: int) -> sparse.csr_array:
    ones = np.ones(len(pairs), np.float32)
    return sparse.csr_array((ones, np.array(sorted(pairs)).T), shape=(rows, columns))


def _means(matrix: sparse.csr_array, shrinkage: float) -> sparse.csr_array:
    """Takes each row's mean, drawn towards zero where the row has few entries."""
    return sparse.diags_array(1 / np.maximum(matrix.sum(axis=1) + shrinkage, 1)) @ matrix


def _mentions(
    senses: list[Sense], row: dict[str, int], lexicon: Lexicon, own: np.ndarray, smooth: np.ndarray
) -> sparse.csr_array:
    """Which entries speak of each sense. A word in one has the sense that is most like it."""

    @cache
    def lemma(word: str) -> str:
        def count(form: str) -> int:
            return sum(each.count for each in lexicon.senses(form) if form in each.english_lemmas)

        return max(lexicon.base_forms(word), key=count, default=word)

    entries = defaultdict(set)
    for number, sense in enumerate(senses):
        words = re.findall("[a-z]{2,}", f"{' '.join(sense.english_lemmas)} {sense.gloss}".lower())
        for word in text.content_words(words):
            entries[lemma(word)].add(number)
    pairs = set()
    for word, numbers in entries.items():
        if len(numbers) <= _COMMONEST and (meant := lexicon.senses(word)):
            rows = [row[sense.id] for sense in meant]
            others = sorted(numbers - {*rows})
            usual = 0.7 * np.log1p([sense.count for sense in meant])
            sure = np.argwhere(softmax(20 * own[others] @ smooth[rows].T + usual, axis=1) > 0.5)
            pairs.update((rows[sense], others[entry]) for entry, sense in sure.tolist())
    return _matrix(pairs, len(senses), len(senses))


def _basis(vectors: np.ndarray) -> np.ndarray:
    """The principal axes, dealt out to and fro so that each byte has as much to describe."""
    axes = np.linalg.eigh(vectors.T @ vectors).eigenvectors[:, ::-1]
    dealt = np.arange(_DIMENSIONS).reshape(-1, _BYTES)
    dealt[1:] = dealt[1:, ::-1]
    return axes[:, dealt.T.ravel()]


def _quantised(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    parts = [np.ascontiguousarray(part) for part in np.split(vectors, _BYTES, axis=1)]
    codebooks = [kmeans2(part[::5], 256, minit="points", rng=0)[0] for part in parts]
    codes = [vq(part, codebook)[0] for part, codebook in zip(parts, codebooks, strict=True)]
    return np.array(codebooks), np.array(codes, np.uint8).T
