"""The mixers: gathers the questions' evidence as picsense does, and fits their weights."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import torch
from encoder import Batched, Joint
from questions import Question

from picsense.disambiguation import absence, reading, words
from picsense.disambiguation.candidates import may_be_apart
from picsense.disambiguation.case import Case
from picsense.disambiguation.everyday import Everyday
from picsense.disambiguation.evidence import Evidence, gather
from picsense.disambiguation.model import Mixer
from picsense.disambiguation.table import Table, summary
from picsense.disambiguation.tagging import with_word
from picsense.language import text
from picsense.lexicon import Lexicon, Sense
from picsense.models.onnx.minilm import MiniLM
from picsense.support.vectors import unit

# On the weights of standardised features: those that always hold, and a gate's changes to them.
_PENALTY, _GATED_PENALTY = 5e-5, 1e-3
_WRITTEN_WEIGHT = 3  # Of a question from the written sentences, which are the most like users'.


@dataclass(frozen=True)
class Choice:
    evidence: Evidence
    is_right: np.ndarray
    kind: str
    part: str


@dataclass(frozen=True)
class _Tools:
    """With no tagger, as with a user's own text encoder."""

    lexicon: Lexicon
    encoder: Batched
    tagger: Joint | None = None

    @property
    def fingerprint(self) -> str | None:
        return MiniLM.fingerprint if self.tagger else None

    @property
    def text_encoder(self) -> "_Tools":
        return self

    def embed_sentences(self, texts: Sequence[str]) -> np.ndarray:
        return unit([self.encoder.known[each] for each in texts])

    def remember(self, key: str, compute: Callable[[], np.ndarray]) -> np.ndarray:
        return compute().astype(np.float32)


class _Empty(Lexicon):
    """Shows that a word may have a meaning though no lexicon lists it."""

    name = "empty"

    def senses(self, word: str, lang: str = "en") -> list[Sense]:
        return []

    def sense(self, sense_id: str, lang: str = "en") -> Sense | None:
        return None


class _Dictionary(_Empty):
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


def gathered(
    questions: list[Question],
    lexicon: Lexicon,
    encoder: Batched,
    tagger: Joint,
    table: Table,
    everyday: Everyday,
) -> tuple[list[Choice], list[Choice]]:
    """The choices among senses, and those between a sense and none.

    Some questions are asked again with another encoder, another lexicon, or both.
    """
    dictionary = _Dictionary(lexicon)
    settings = [
        ("", questions, _Tools(lexicon, encoder, tagger)),
        ("other encoder", questions[::11], _Tools(lexicon, encoder)),
        ("other lexicon", questions[::22], _Tools(dictionary, encoder, tagger)),
        ("other encoder and lexicon", questions[::44], _Tools(dictionary, encoder)),
        ("no lexicon", questions[::13], _Tools(_Empty(), encoder, tagger)),
    ]
    places = [(*with_word(each.usage), each.usage.lang) for each in questions]
    places += [
        (phrase, (start + a, start + b), lang)
        for phrase, (start, end), lang in places
        for a, b in text.token_spans(phrase[start:end])
    ]
    tagger.prepare(places)
    among_senses, with_absence, texts = [], [], []
    for name, some, tools in settings:
        for question in some:
            usage, kind = question.usage, name or question.kind
            case = Case.of(usage, tools, table, everyday)
            answer = absence.SENSE if ":" in question.right[0] else question.right[0]
            is_right = np.array([each == answer for each in absence.answers(usage)])
            # Only running text shows how often words that might belong together do.
            is_fair = not may_be_apart(usage) or question.kind.startswith(("running", "written"))
            if is_right.any() and is_fair:
                evidence = absence.gather(case, tools, table)
                with_absence.append(Choice(evidence, is_right, kind, question.part))
            is_right = np.array([sense.id in question.right for sense in case.senses])
            if is_right.any() and not is_right.all() and question.kind != "running word":
                among_senses.append((case, tools, is_right, kind, question.part))
                if name:
                    length = words.Context.of(usage, tools.lexicon).length
                    texts += [case.form, reading.context_text(usage, length)]
                    texts += [summary(sense, tools.lexicon) for sense in case.senses]
    encoder.texts(texts)
    choices = [
        Choice(gather(case, tools, table, everyday), *rest) for case, tools, *rest in among_senses
    ]
    return choices, with_absence


def fit(cases: list[Choice], penalised: float = 1) -> Mixer:
    """By the likelihood of the right answers, so that the chances are calibrated.

    `penalised` scales the penalty on the weights.
    """
    names, gate_names = list(cases[0].evidence.features), list(cases[0].evidence.gates)
    blocks = [np.array([case.evidence.features[name] for name in names]).T for case in cases]
    features = torch.tensor(np.concatenate([block - block.mean(axis=0) for block in blocks]))
    # Among the cases in which it varies, or a rare feature's weights would go unpenalised.
    spread = (features.square().sum(dim=0) / (features.abs() > 1e-6).sum(dim=0)).sqrt()
    spread = spread.nan_to_num(1)
    features /= spread
    gates = torch.tensor([[case.evidence.gates[name] for name in gate_names] for case in cases])
    case_of = torch.repeat_interleave(torch.tensor([len(block) for block in blocks]))
    gates = gates[case_of]
    is_right = torch.tensor(np.concatenate([case.is_right for case in cases]))
    penalty = torch.tensor(
        [_PENALTY if name == "always" else _GATED_PENALTY for name in gate_names]
    )
    worth = torch.tensor([_WRITTEN_WEIGHT if "written" in case.kind else 1.0 for case in cases])
    weights = torch.zeros(len(names), len(gate_names), requires_grad=True)
    optimiser = torch.optim.LBFGS([weights], max_iter=200, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        odds = ((features @ weights) * gates).sum(dim=1).double().exp()
        every, right = (
            odds.new_zeros(len(cases)).index_add(0, case_of, each)
            for each in (odds, odds * is_right)
        )
        value = ((every / right).log() * worth).sum() / worth.sum()
        value += penalised * (penalty * weights**2).sum()
        value.backward()
        return value

    optimiser.step(loss)
    return Mixer(np.array(names), np.array(gate_names), (weights.T / spread).T.detach().numpy())


def report(mixer: Mixer, cases: list[Choice]) -> None:
    by_kind = defaultdict(list)
    for case in cases:
        chances = np.exp(mixer.log_chances(case.evidence))
        by_kind[case.kind].append((case.is_right[chances.argmax()], chances.max()))
    print(f"{'held out':28} {'cases':>6} {'first is right':>15} {'its mean chance':>16}")
    for kind, results in by_kind.items():
        right, chance = 100 * np.mean(results, axis=0)
        print(f"{kind:28} {len(results):6} {right:15.1f} {chance:16.1f}")
