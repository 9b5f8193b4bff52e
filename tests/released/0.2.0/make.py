"""Made the files beside it, as users of 0.2.0 have them. They are never made by a later version.

git worktree add /tmp/released 785cd05
PYTHONPATH=/tmp/released/src python tests/released/0.2.0/make.py
"""

import csv
import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import picsense
from picsense.library import export, stories

HERE = Path(__file__).resolve().parent
PHOTOS = HERE.parent / "photos"
MODEL = "google/siglip-base-patch16-256-multilingual"

LIST = """word,phrase,translation,pos,level
bat,baseball bat,,,A1
bat (animal),,Fledermaus,,A2
mouse,,,,A1
mouse,The mouse eats cheese.,Maus,,A1
watch,,,noun,B1
watch,,,verb,B1
ring,,,,
"""
LIST_EDITS = {
    1: {"sense": "wn30:02139199-n", "level": "B2"},
    2: {"means": "a device that moves a computer's pointer"},
    3: {"picture": "black-icon.png"},
    5: {"picture": "white-icon.png"},
    6: {"picture": "none"},
}
SCHOOL = """word,lang
"der Stuhl, ¨-e",de
das Obst (nur Sg.),de
飲[の]み 物[もの],ja
"""
STORY = "Sam has a bat. The mouse sees the bat.\n\nA mouse sleeps.\n"
STORY_EDITS = {0: {"picture": "black-icon.png"}, 8: {"picture": "none"}, 11: {"word": "flying"}}


def edit(path, edits):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        rows = [row | edits.get(place, {}) for place, row in enumerate(csv.DictReader(file))]
    with Path(path).open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)


def weights():
    """As `fit` writes them, but with few rivals: all of them would take 13 MB."""
    from picsense.methods.sense.weights import shipped

    own = shipped(MODEL)
    names = ["dog", "bicycle", "chair", "apple", "tree", "shoe", "house", "bird"]
    vectors = picsense.Ranker().tools().embed_texts(names)
    rivals = replace(own.rivals, names=names, kinds={"dog < canine": [0]}, vectors=vectors)
    origin = {"model": MODEL, "data": "my/questions.txt", "languages": ["en"], "note": "mine"}
    numbers = own.numbers | {"phrase: phrase": 0.75}
    changed = replace(own, numbers=numbers, rivals=rivals, origin=origin)
    Path("weights.json").write_text(changed.to_json())


def documents():
    Path("list.csv").write_text(LIST)
    export.save(picsense.illustrate("list.csv", PHOTOS), "list-corrected.csv")
    edit("list-corrected.csv", LIST_EDITS)
    export.save(picsense.illustrate("list-corrected.csv", PHOTOS), "deck.apkg", title="Unit 1")

    Path("story.txt").write_text(STORY)
    stories.save(picsense.story(Path("story.txt"), PHOTOS), "story-corrected.csv")
    edit("story-corrected.csv", STORY_EDITS)


def school():
    """Its grammar was taken for a part of the word, or for a hint."""
    Path("school.csv").write_text(SCHOOL)
    cards = picsense.illustrate("school.csv", PHOTOS, method="phrase")
    export.save([replace(card, picture=None) for card in cards], "school.apkg")
    export.save(cards, "school-corrected.csv")
    edit("school-corrected.csv", {place: {"means": f"mine {place}"} for place in range(3)})


if __name__ == "__main__":
    os.chdir(HERE)
    if sys.argv[1:]:
        picsense.index(PHOTOS)
    else:
        from picsense.store.cache import cache_dir

        with tempfile.TemporaryDirectory() as cache:
            for part in ("models", "lexicon"):
                Path(cache, part).symlink_to(cache_dir() / part)
            os.environ["PICSENSE_CACHE"] = cache
            # A process of its own, whose end folds each write-ahead log into its file.
            subprocess.run([sys.executable, HERE / "make.py", "index"], check=True)
            for path in Path(cache).glob("[iv]*/*.sqlite"):
                assert not Path(f"{path}-wal").exists()
                Path("cache", path.parent.name).mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, Path("cache", path.parent.name, path.name))
            weights()
            documents()
            school()
