"""The mixer: gathers the questions' evidence as picsense does, and fits its weights."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import torch
from encoder import Batched
from questions import Question

from picsense.disambiguation import reading
from picsense.disambiguation.evidence import Evidence, candidates, gather
from picsense.disambiguation.head import Head
from picsense.disambiguation.model import Mixer
from picsense.disambiguation.table import Table, summary
from picsense.lexicon import Lexicon, Sense
from picsense.models.onnx.minilm import MiniLM
from picsense.support.vectors import unit

# On the weights of standardised features: those that always hold, and a gate's changes to them.
_PENALTY, _GATED_PENALTY = 5e-5, 3e-3


@dataclass(frozen=True)
class Case:
    evidence: Evidence
    is_right: np.ndarray
    kind: str
    part: str


@dataclass(frozen=True)
class _Tools:
    """With no fingerprint, it is as a user's own encoder."""

    lexicon: Lexicon
    encoder: Batched
    fingerprint: str | None

    @property
    def text_encoder(self) -> "_Tools":
        return self

    def embed_span(self, text: str, span: tuple[int, int]) -> np.ndarray:
        return self.encoder.known[text, span].astype(np.float32)

    def embed_sentences(self, texts: Sequence[str]) -> np.ndarray:
        return unit([self.encoder.known[text] for text in texts])

    def remember(self, key: str, compute: Callable[[], np.ndarray]) -> np.ndarray:
        return compute().astype(np.float32)


class _Dictionary(Lexicon):
    """As a user's own lexicon: glosses and parts of speech, the commonest first, and no more."""

    name = "dictionary"

    def __init__(self, lexicon: Lexicon) -> None:
        self._beneath, self.base_forms = lexicon, lexicon.base_forms
        self.senses = cache(self._senses)

    def _senses(self, word: str, lang: str = "en") -> list[Sense]:
        ordered = sorted(self._beneath.senses(word, lang), key=lambda each: (-each.count, each.id))
        # The capital keeps a sense from being found in the table.
        return [
            Sense(each.id, each.english_lemmas, each.gloss.title(), each.pos, (), each.local_lemmas)
            for each in ordered
        ]

    def sense(self, sense_id: str, lang: str = "en") -> Sense | None:
        return None


def gathered(
    questions: list[Question], lexicon: Lexicon, encoder: Batched, table: Table, head: Head
) -> list[Case]:
    """Some questions are asked again with another encoder, another lexicon, or both."""
    ours, dictionary = MiniLM.fingerprint, _Dictionary(lexicon)
    settings = [
        ("", questions, _Tools(lexicon, encoder, ours)),
        ("other encoder", questions[::7], _Tools(lexicon, encoder, None)),
        ("other lexicon", questions[::13], _Tools(dictionary, encoder, ours)),
        ("other encoder and lexicon", questions[::26], _Tools(dictionary, encoder, None)),
    ]
    asked = [
        (name, question, candidates(question.usage, tools.lexicon), tools)
        for name, some, tools in settings
        for question in some
    ]
    texts = []
    for name, question, senses, tools in asked:
        texts += [question.usage.word, reading.without_word(question.usage)]
        texts += [summary(sense, tools.lexicon) for sense in senses if name]
        texts += [reading.with_word(question.usage)[0]] * (not tools.fingerprint)
    encoder.texts(texts)
    encoder.spans([reading.with_word(q.usage) for q in questions if reading.without_word(q.usage)])
    return [
        Case(
            gather(question.usage, senses, tools, table, head),
            np.array([sense.id in question.right for sense in senses]),
            name or question.kind,
            question.part,
        )
        for name, question, senses, tools in asked
    ]


def fit(cases: list[Case]) -> Mixer:
    """By the likelihood of the right senses, so that the chances are calibrated."""
    names, gate_names = list(cases[0].evidence.features), list(cases[0].evidence.gates)
    blocks = [np.array([case.evidence.features[name] for name in names]).T for case in cases]
    features = torch.tensor(np.concatenate([block - block.mean(axis=0) for block in blocks]))
    # Among the cases in which it varies, or a rare feature's weights would go unpenalised.
    spread = (features.square().sum(dim=0) / (features.abs() > 1e-6).sum(dim=0)).sqrt()
    features /= spread
    gates = torch.tensor([[case.evidence.gates[name] for name in gate_names] for case in cases])
    case_of = torch.repeat_interleave(torch.tensor([len(block) for block in blocks]))
    gates = gates[case_of]
    is_right = torch.tensor(np.concatenate([case.is_right for case in cases]))
    penalty = torch.tensor(
        [_PENALTY if name == "always" else _GATED_PENALTY for name in gate_names]
    )
    weights = torch.zeros(len(names), len(gate_names), requires_grad=True)
    optimiser = torch.optim.LBFGS([weights], max_iter=200, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        odds = ((features @ weights) * gates).sum(dim=1).double().exp()
        every, right = (
            odds.new_zeros(len(cases)).index_add(0, case_of, each)
            for each in (odds, odds * is_right)
        )
        value = (every / right).log().mean() + (penalty * weights**2).sum()
        value.backward()
        return value

    optimiser.step(loss)
    return Mixer(np.array(names), np.array(gate_names), (weights.T / spread).T.detach().numpy())


def report(mixer: Mixer, cases: list[Case]) -> None:
    by_kind = defaultdict(list)
    for case in cases:
        chances = np.exp(mixer.log_chances(case.evidence))
        by_kind[case.kind].append((case.is_right[chances.argmax()], chances.max()))
    print(f"{'held out':28} {'cases':>6} {'first is right':>15} {'its mean chance':>16}")
    for kind, results in by_kind.items():
        right, chance = 100 * np.mean(results, axis=0)
        print(f"{kind:28} {len(results):6} {right:15.1f} {chance:16.1f}")
