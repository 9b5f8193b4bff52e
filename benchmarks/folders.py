"""Whether `match`, the three answers and `sort` hold in real folders. A class goes by its name."""

import random
from collections import defaultdict

import numpy as np
from common import DATA, Objects, measured, report, table

import picsense
from picsense import Ranker, Ranking
from picsense.protocol import Candidates
from picsense.results import Pool


def part_of(library: picsense.Library, paths: set[str]) -> Pool:
    pool = library.gallery.contents(library.ranker.tools()).pool
    places = [place for place in range(len(pool.candidates.vectors)) if pool.path(place) in paths]
    candidates = Candidates(pool.candidates.vectors[places], [], pool.candidates.image)
    return Pool(candidates, lambda place: pool.path(places[place]), [])


def searches(label: str, library: picsense.Library, cases: list[tuple[str, set, set]]) -> list:
    """A case is a word, its right pictures and the rest of its folder."""
    there: list[Ranking] = []
    absent: list[Ranking] = []
    for word, right, rest in cases:
        answer = library.ranker.prepare(library.ranker.question(word))
        there.append(answer(part_of(library, right | rest), 200))
        absent.append(answer(part_of(library, rest), 1))
    print(label)
    rights = [right for _, right, _ in cases]
    report(
        "  a photo of the class is first",
        [r.best.path in s for r, s in zip(there, rights, strict=True)],
    )
    for name, rankings in (("with its photos there", there), ("with them taken out", absent)):
        report(f"  {name}: fits", [bool(ranking.fitting) for ranking in rankings])
        report(f"  {name}: none fits", [ranking.none_fits for ranking in rankings])
    for low, high in ((0.9, 1.1), (0.7, 0.9), (0.5, 0.7), (0.3, 0.5), (0.1, 0.3)):
        found = [
            (picture.path in right, ranking.word)
            for ranking, right in zip(there, rights, strict=True)
            for picture in ranking.pictures
            if low <= picture.match < high
        ]
        report(
            f"  of the class, among photos with a match from {low} to {min(high, 1)}",
            *zip(*found, strict=True),
        ) if found else None
    return [there, absent]


def sorting(objects: Objects) -> list:
    grouped, found, groups, doubted, denied, strays = [], [], [], [], [], []
    for synset, word in objects.names.items():
        own, seen, unsure = objects.photos[synset], set(), set()
        for group in picsense.sort(word, objects.library).groups[:-1]:
            unsure |= {picture.path for picture in group.unsure}
            if not (paths := {picture.path for picture in group.pictures}):
                continue
            grouped += [(path in own, synset) for path in paths]
            groups.append((not paths & own, synset))
            strays.append((word, group.sense.gloss[:30], len(paths & own), len(paths - own)))
            seen |= paths
        found += [(path in seen, synset) for path in own]
        doubted += [(path in own, synset) for path in unsure]
        denied += [(path not in seen | unsure, synset) for path in own]
    report("sort: grouped photos that are of the class", *zip(*grouped, strict=True))
    report("sort: the class's photos that are grouped", *zip(*found, strict=True))
    report("sort: groups with none of them", *zip(*groups, strict=True))
    report("sort: unsure photos that are of the class", *zip(*doubted, strict=True))
    report("sort: the class's photos under none of these", *zip(*denied, strict=True))
    return strays


def main(ranker: Ranker) -> list:
    objects = Objects(ranker)
    everything = set(objects.library.vectors()[0])
    classes = [(objects.names[s], photos) for s, photos in objects.photos.items()]
    results = searches(
        "Five photos of each class, among 1,000",
        objects.library,
        [(word, photos, everything - photos) for word, photos in classes],
    )
    one_each = {min(photos) for _, photos in classes}
    unlabelled = sorted(everything.difference(*objects.photos.values()))
    folder = one_each | set(random.Random(0).sample(unlabelled, 200 - len(one_each)))
    searches(
        "One photo of each class, among 200",
        objects.library,
        [(word, folder & photos, folder - photos) for word, photos in classes],
    )
    results.append(sorting(objects))

    kinds, lexicon = picsense.Library(DATA / "kinds/photos", ranker), ranker.tools().lexicon
    shows = defaultdict(set)
    for row in table(DATA / "kinds/labels.tsv"):
        sense = lexicon.sense(f"wn30:{row['synset'][1:]}-n")
        for each in (sense.id, *lexicon.ancestors(sense)):
            shows[each].add(str(DATA / "kinds/photos" / row["picture"]))
    everything, dogs = set(kinds.vectors()[0]), shows["wn30:02084071-n"]
    present = [(w, shows[s]) for n, w in objects.names.items() if shows[s := f"wn30:{n[1:]}-n"]]
    searches(
        "The classes that kinds/ has, among its 1,000 photos, of which one in eight is a dog",
        kinds,
        [(word, photos, everything - photos) for word, photos in [*present, ("dog", dogs)]],
    )
    kept = [p.path in dogs for g in picsense.sort("dog", kinds).groups[:-1] for p in g.pictures]
    print(f"sort dog: {np.sum(kept)} of {len(dogs)} dogs, and {len(kept) - np.sum(kept)} others")
    return results


if __name__ == "__main__":
    main(measured())
