"""How many planted strays `audit` catches, and how many good photos it flags.

The rule was chosen on kinds/, so objects/ is the fair figure. `--keep DIR` leaves each data set
there, with its contact sheet.
"""

import argparse
import shutil
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from common import DATA, measured, report, table

import picsense

ROUNDS = 3
GENERAL = (
    "fish bird turtle lizard snake spider crab dog wolf fox cat bear beetle butterfly rodent "
    "monkey garment ship aircraft car building gun bag furniture ball hat bottle boat tool box "
    "footwear computer truck bread vegetable fruit fungus"
)
HOMONYMS = "amphibian blower boa cardigan crane monitor plant plate racer toy"

Photos = Mapping[str, Sequence[Path]]


def measure(
    label: str, good: Photos, foreign: Photos, home: Path, lang: str = "en"
) -> picsense.Audit:
    """Each folder gets five of its `good` photos and one of its `foreign` ones."""
    caught, flagged = [], []
    for seed in range(ROUNDS):
        chance, root = Random(seed), home / f"{label} {seed}"
        own, planted = [], []
        for name, photos in good.items():
            (root / name).mkdir(parents=True)
            chosen = chance.sample(photos, min(5, len(photos)))
            own += [shutil.copy(photo, root / name) for photo in chosen]
            planted.append(shutil.copy(chance.choice(foreign[name]), root / name))
        result = picsense.audit(picsense.Library(root, measured()), lang=lang)
        strays = {stray.path for stray in result.strays}
        caught += [(path in strays, Path(path).parent.name) for path in planted]
        flagged += [(path in strays, Path(path).parent.name) for path in own]
        if seed == 0:
            (home / f"{label}.html").write_bytes(result.to_html())
    report(f"{label}: caught", *zip(*caught, strict=True))
    report(f"{label}: good photos flagged", *zip(*flagged, strict=True))
    return result


def others(good: Photos, among: Sequence[Path]) -> Photos:
    return {name: sorted({*among} - {*own}) for name, own in good.items()}


def objects(home: Path) -> None:
    by_id, names = defaultdict(list), {}
    for row in table(DATA / "objects/labels.tsv"):
        by_id[row["synset"]].append(DATA / "objects/photos" / row["picture"])
        names[row["synset"]] = row["name"]
    by_name = {names[synset]: photos for synset, photos in by_id.items()}
    everything = sorted((DATA / "objects/photos").iterdir())
    unlabelled = sorted({*everything}.difference(*by_id.values()))

    folders = measure("objects, by name", by_name, others(by_name, everything), home).folders
    taken = {Path(folder.path).name: folder.sense and folder.sense.id for folder in folders}
    right = [taken[name] == f"wn30:{synset[1:]}-n" for synset, name in names.items()]
    report("objects, by name: the folder's sense is the label's", right)
    measure("objects, stray of no folder", by_name, others(by_name, unlabelled), home)
    measure("objects, by ImageNet id", by_id, others(by_id, everything), home)
    rows = table(DATA / "objects/learner.tsv")
    for lang in ("de", "ja"):
        by_word = {row["word"]: by_id[row["synset"]] for row in rows if row["lang"] == lang}
        measure(f"objects, in {lang}", by_word, others(by_word, everything), home, lang)


def kinds(home: Path) -> None:
    lexicon, beneath = picsense.Ranker().tools().lexicon, defaultdict(list)
    for row in table(DATA / "kinds/labels.tsv"):
        sense = lexicon.sense(f"wn30:{row['synset'][1:]}-n")
        for sense_id in (sense.id, *sorted(lexicon.ancestors(sense))):
            beneath[sense_id].append(DATA / "kinds/photos" / row["picture"])

    general = {
        word: max((beneath.get(sense.id, []) for sense in lexicon.senses(word)), key=len)
        for word in GENERAL.split()
    }
    everything = sorted((DATA / "kinds/photos").iterdir())
    measure("kinds, general words", general, others(general, everything), home)

    # A sense may have just one photo, which cannot outvote a stray, so these folders have its id.
    good, foreign = {}, {}
    for word in HOMONYMS.split():
        first, *rest = (sense for sense in lexicon.senses(word) if sense.id in beneath)
        second = next(sense for sense in rest if sense.category != first.category)
        for own, other in ((first, second), (second, first)):
            name = f"n{own.id[5:13]}"
            good[name], foreign[name] = beneath[own.id], beneath[other.id]
    measure("kinds, another sense of the word", good, foreign, home)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["objects", "kinds"])
    parser.add_argument("--keep", type=Path, metavar="DIR")
    given = parser.parse_args()
    with TemporaryDirectory() as scratch:
        for part in (objects, kinds):
            if given.only in (None, part.__name__):
                part(given.keep or Path(scratch))
