"""Are denied acts crossed out in a story, and other words left alone?

python benchmarks/negation.py [--errors] [SET...]

The sets are in negation/. Each line has a language and a sentence, in which [a word] is denied and
{a word} is not. Other words are not scored. All are model-written and model-labelled.
`development` was in view while the mechanism was made. `test` and `rules` were not, and are the
default. `rules` has the lists of acts that social stories and classroom rules are made of. One
of its sentences has since led to a fix.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from common import measured, report

import picsense

SETS = Path(__file__).with_name("negation")


def outcomes(labelled: str, lang: str, library: picsense.Library) -> Iterator[tuple[bool, bool]]:
    """For each labelled word, whether it is denied and whether its unit is crossed out."""
    [sentence] = picsense.story(re.sub(r"[][{}]", "", labelled), library, lang=lang).sentences
    for number, bracket in enumerate(re.finditer(r"[\[{]", labelled)):
        place = bracket.start() - 2 * number
        units = zip(sentence.units, sentence.spans(), strict=True)
        yield bracket[0] == "[", any(u.negated for u, (start, end) in units if start <= place < end)


def main() -> None:
    library = picsense.Library(None, measured())
    for name in [each for each in sys.argv[1:] if each != "--errors"] or ["test", "rules"]:
        lines = (SETS / f"{name}.tsv").read_text(encoding="utf-8").splitlines()
        scored = []
        for lang, labelled in (line.split("\t") for line in lines):
            found = list(outcomes(labelled, lang, library))
            scored += [(is_denied, is_denied == crossed, labelled) for is_denied, crossed in found]
            if "--errors" in sys.argv and any(wanted != crossed for wanted, crossed in found):
                print(lang, labelled, "".join("X" if crossed else "-" for _, crossed in found))
        for wanted, label in ((True, "denied, and crossed out"), (False, "not denied, and left")):
            own = [each for each in scored if each[0] == wanted]
            report(f"{name}: {label}", [each[1] for each in own], [each[2] for each in own])


if __name__ == "__main__":
    main()
