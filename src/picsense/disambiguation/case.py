"""A usage, with what both the choice of its sense and the doubt that it has one start from."""

from dataclasses import dataclass

from picsense.disambiguation.candidates import (
    candidates,
    form,
    lemmas,
    may_be_apart,
    readings,
    users_senses,
)
from picsense.disambiguation.everyday import Entry, Everyday
from picsense.disambiguation.table import Rows, Table
from picsense.disambiguation.tagging import Tags, tag
from picsense.language import text
from picsense.lexicon import Sense, Usage
from picsense.protocol import Tools


@dataclass(frozen=True)
class Case:
    usage: Usage
    form: str
    """The word as the phrase has it."""
    lemmas: list[str]
    """All that the word or its form may belong to."""
    senses: list[Sense]
    rows: Rows
    """The senses', in the table."""
    entries: list[Entry]
    """The lemmas' everyday meanings."""
    own_entries: list[Entry]
    """Those of the form itself, if it is a lemma."""
    tags: Tags | None

    @classmethod
    def of(cls, usage: Usage, tools: Tools, table: Table, everyday: Everyday) -> "Case":
        lexicon, lang, written = tools.lexicon, usage.lang, form(usage)
        # A verb that stands away from its particle is no form of the lemma.
        keys = dict.fromkeys([written, text.lemma_key(usage.word, lang)][may_be_apart(usage) :])
        names = [
            name for key in keys for name in lemmas(readings(key, lang, lexicon), lang, lexicon)
        ]
        names = [*dict.fromkeys(names)]
        senses = candidates(usage, lexicon, everyday)
        entries, own = everyday.entries(names, lang), everyday.entries([written], lang)
        if users := users_senses(usage.word, lang, lexicon):
            pairs = zip(users, table.rows(users).tolist(), strict=True)
            entries = own = [Entry(sense.id, row, 1 / len(users)) for sense, row in pairs]
        return cls(
            usage, written, names, senses, table.rows(senses), entries, own, tag(usage, tools)
        )
