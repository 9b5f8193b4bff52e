"""How many planted strays `audit` catches, and how many good photos it flags.

The rule's numbers were chosen on kinds/ and on the classes of objects/ that are not among
LOOK_ALIKES, so those are the fair figure. `--keep DIR` leaves each data set there, with its contact
sheet.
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
LOOK_ALIKES = (
    "seal otter oboe saxophone dishwasher washer microwave refrigerator scorpion centipede rabbit "
    "squirrel antelope sheep koala_bear giant_panda maillot miniskirt bus train bookshelf "
    "filing_cabinet bench chair bow_tie tie bicycle motorcycle face_powder lipstick"
)
"""In pairs."""
TUNED_ON = (
    "strawberry pineapple lion monkey balance_beam volleyball french_horn violin frog fox "
    "jellyfish mushroom crutch swimming_trunks airplane watercraft banana pomegranate snail "
    "armadillo harmonica maraca hair_spray hair_dryer chain_saw power_drill bagel pizza "
    "computer_keyboard remote_control"
)
LARGE_LOOK_ALIKES = (
    "shepherd_dog terrier hound toy_dog edible_fruit vegetable amphibian lizard wading_bird "
    "passerine bony_fish crustacean"
)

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


def swaps(
    label: str, photos: Photos, home: Path, size: int = 5, rounds: int = ROUNDS, **settings: bool
) -> None:
    """Each folder gets `size` of its photos, and trades one with its pair's. If that would leave it
    no majority, only one pair in three does."""
    names, caught, flagged, suggested = list(photos), [], [], []
    for seed in range(rounds):
        chance, root, truth = Random(seed), home / f"{label} {seed}", {}
        for number, name in enumerate(names):
            is_traded = size > 2 or number // 2 % 3 == seed % 3
            for n, photo in enumerate(chance.sample(photos[name], min(size, len(photos[name])))):
                folder = root / names[number ^ (is_traded and n == 0)]
                folder.mkdir(parents=True, exist_ok=True)
                truth[shutil.copy(photo, folder)] = name
        result = picsense.audit(picsense.Library(root, measured().using(**settings)))
        strays = {stray.path: stray.suggested for stray in result.strays}
        for path, name in truth.items():
            is_good, pair = Path(path).parent.name == name, names.index(name) // 2
            (flagged if is_good else caught).append((path in strays, pair))
            if path in strays and not is_good:
                suggested.append((strays[path] == name, pair))
        if seed == 0:
            (home / f"{label}.html").write_bytes(result.to_html())
    report(f"{label}: caught", *zip(*caught, strict=True))
    report(f"{label}: good photos flagged", *zip(*flagged, strict=True))
    report(f"{label}: of the caught, suggested right", *zip(*suggested, strict=True))


def others(good: Photos, among: Sequence[Path]) -> Photos:
    return {name: sorted({*among} - {*own}) for name, own in good.items()}


def labelled() -> tuple[Photos, dict[str, str]]:
    """By ImageNet id, the photos of objects/ and the class's name."""
    by_id, names = defaultdict(list), {}
    for row in table(DATA / "objects/labels.tsv"):
        by_id[row["synset"]].append(DATA / "objects/photos" / row["picture"])
        names[row["synset"]] = row["name"]
    return by_id, names


def look_alikes(home: Path, **settings: bool) -> None:
    by_id, names = labelled()
    by_name = {names[synset].replace(" ", "_"): photos for synset, photos in by_id.items()}
    photos = {name: by_name[name] for name in LOOK_ALIKES.split()}
    swaps("30 look-alikes, five photos each", photos, home, 5, 10, **settings)
    if not settings:
        swaps("30 look-alikes, two photos each", photos, home, 2, 9)
        swaps("30 look-alikes, one photo each", photos, home, 1, 9)
        coded = {f"xq{number}z": each for number, each in enumerate(photos.values())}
        swaps("30 look-alikes, under codes", coded, home)
        tuned = {name: by_name[name] for name in TUNED_ON.split()}
        swaps("30 others, on which the rule was chosen", tuned, home, 5, 5)
        firsts = [label for name in list(photos)[::2] for label in (name, f"not_{name}")]
        swaps(
            "15 pairs such as seal and not_seal",
            dict(zip(firsts, photos.values(), strict=True)),
            home,
        )


def objects(home: Path) -> None:
    by_id, names = labelled()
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

    def photos_of(words: str) -> Photos:
        senses = {word: lexicon.senses(word.replace("_", " ")) for word in words.split()}
        return {w: max((beneath.get(s.id, []) for s in senses[w]), key=len) for w in senses}

    swaps("kinds, 12 look-alikes of up to 26 photos", photos_of(LARGE_LOOK_ALIKES), home, 30, 6)
    general = photos_of(GENERAL)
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
    parser.add_argument("--only", choices=["look_alikes", "objects", "kinds"])
    parser.add_argument("--careful", action="store_true", help="only the look-alikes, carefully")
    parser.add_argument("--keep", type=Path, metavar="DIR")
    given = parser.parse_args()
    with TemporaryDirectory() as scratch:
        if given.careful:
            look_alikes(given.keep or Path(scratch), careful=True)
        for part in () if given.careful else (look_alikes, objects, kinds):
            if given.only in (None, part.__name__):
                part(given.keep or Path(scratch))
