"""The senses that a word may have: those of every lemma that its form may belong to."""

from picsense.disambiguation import words
from picsense.disambiguation.everyday import Entry, Everyday
from picsense.language import LANGUAGES, inflection, text
from picsense.lexicon import Glossed, Lexicon, Sense, Usage


def candidates(usage: Usage, lexicon: Lexicon, everyday: Everyday) -> list[Sense]:
    """A lemma that differs from the form rules out the form's other lemmas.

    A phrase that is itself a lemma adds its senses, unless it is a kind of the word: "sea horse".
    """
    word, lang = text.lemma_key(usage.word, usage.lang), usage.lang
    by_lemma = readings(word, lang, lexicon)
    if word != form(usage) and lang != "en":
        by_lemma = {word: by_lemma[word]}
    found = [sense for senses in by_lemma.values() for sense in senses]
    if not users_senses(word, lang, lexicon):
        found += _added(everyday.entries(lemmas(by_lemma, lang, lexicon), lang), lang, lexicon)
    senses = [*dict.fromkeys(found)]
    compounds = words.senses_of_whole(usage, lexicon)
    above = words.lineage(compounds, lexicon)
    return senses if any(sense.id in above for sense in senses) else senses + compounds


def form(usage: Usage) -> str:
    """The word as the phrase has it, spelled as a lexicon files it."""
    return text.lemma_key(
        usage.phrase[slice(*usage.span)] if usage.span else usage.word, usage.lang
    )


def readings(key: str, lang: str, lexicon: Lexicon) -> dict[str, list[Sense]]:
    """The senses of a form, under the form itself and under each further lemma.

    Outside English, a lexicon that lists a form as a lemma does not say what else it may be.
    """
    found = {key: lexicon.senses(key, lang)}
    if lang == "en" or lang not in lexicon.languages:
        return found
    guesses = [(lemma, "nvar") for lemma in inflection.lemmas(key, lang)]
    guesses += [*inflection.detach(key, lang), *((v, "v") for v in inflection.verbs(key, lang))]
    for lemma, kinds in guesses:
        if lemma != key and lexicon.base_forms(lemma, lang)[:1] == [lemma]:
            senses = [sense for sense in lexicon.senses(lemma, lang) if sense.pos in kinds]
            if senses:
                found[lemma] = found.get(lemma, []) + senses
    return found


def lemmas(by_lemma: dict[str, list[Sense]], lang: str, lexicon: Lexicon) -> list[str]:
    """Those of some readings, and those that the lexicon itself takes the form for."""
    key = next(iter(by_lemma))
    return [*dict.fromkeys([*by_lemma, *lexicon.base_forms(key, lang)])]


def may_be_apart(usage: Usage) -> bool:
    """Whether the lemma stands in its phrase as several words, which may not belong together."""
    if usage.phrase == usage.word or not usage.span:
        return False
    record = LANGUAGES[usage.lang]
    particles = tuple(record.particles.split()) if record.joins_particles else ()
    is_parted = usage.word.startswith(particles) and not form(usage).startswith(particles)
    return is_parted or " " in usage.word


def users_senses(word: str, lang: str, lexicon: Lexicon) -> list[Sense]:
    """Those that the user's glossary gives. They take the place of the everyday meanings."""
    return lexicon.own_senses(word, lang) if isinstance(lexicon, Glossed) else []


def _added(entries: list[Entry], lang: str, lexicon: Lexicon) -> list[Sense]:
    """Everyday senses that the wordnet has only under other words, as shoes for "trainers"."""
    wordnet = lexicon.name.partition("+")[0]
    ids = [each.sense for each in entries if each.is_added and each.sense.startswith(f"{wordnet}:")]
    return [sense for each in ids if (sense := lexicon.sense(each, lang))]
