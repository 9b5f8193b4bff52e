"""Right cards among the 1,000 photos of objects/: a word alone, and with a context."""

from collections import defaultdict

from common import DATA, Objects, measured, report, table

from picsense import Ranker
from picsense.support.parallel import cores, thread_map


def main(ranker: Ranker) -> dict[str, list]:
    objects = Objects(ranker)
    english = {
        r["synset"]: r["word"] for r in table(DATA / "objects/learner.tsv") if r["lang"] == "en"
    }

    def outcomes(row: dict[str, str]) -> dict[str, tuple[bool, object]]:
        word, lang, synset = row["word"], row["lang"], row["synset"]
        asked = {"with its article": {}, "with its sentence": {"phrase": row["sentence"]}}
        if lang == "en":
            asked["with a loose definition as its meaning"] = {"means": row["definition"]}
            asked["with a loose definition as its phrase"] = {"phrase": row["definition"]}
        else:
            asked["with its English translation"] = {"translation": english[synset]}
        results = {}
        for kind, more in asked.items():
            ranking = objects.library.search(word, top=1, lang=lang, **more)
            is_right = not ranking.none_fits and ranking.best.path in objects.photos[synset]
            results[f"right cards, {kind}"] = is_right, ranking
            if kind == "with its sentence":
                is_own = ranking.sense and ranking.sense.id == f"wn30:{synset[1:]}-n"
                results["the class's own sense is reported, with its sentence"] = is_own, ranking
        return results

    rows, measures = table(DATA / "objects/learner.tsv"), defaultdict(list)
    for row, results in zip(rows, thread_map(outcomes, rows, cores()), strict=True):
        for measure, (is_right, ranking) in results.items():
            where = "English" if row["lang"] == "en" else "eight other languages"
            measures[f"{where}: {measure}"].append((bool(is_right), row, ranking))
    for measure, results in sorted(measures.items(), reverse=True):
        report(measure, [each[0] for each in results], [each[1]["synset"] for each in results])
    for lang in dict.fromkeys(row["lang"] for row in rows if row["lang"] != "en"):
        results = measures["eight other languages: right cards, with its sentence"]
        report(
            f"  {lang}: right cards, with its sentence",
            [r[0] for r in results if r[1]["lang"] == lang],
        )
    return measures


if __name__ == "__main__":
    main(measured())
