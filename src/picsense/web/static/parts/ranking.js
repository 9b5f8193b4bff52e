// A ranking's pictures. Those that fit, those that may and those that do not each stand together.

import { h } from "../lib/dom.js";
import { counted, number } from "../lib/wording.js";
import { button, partial, skippedFiles } from "./controls.js";
import { credits, tile } from "./pictures.js";

function verdict({ none_fits, unsure, unsure_count, fitting, indexing, total }) {
  const all = counted(total, "picture");
  if (none_fits === null) return `${all}, the closest first`;
  if (none_fits && indexing) return `No fit yet among ${all}`;
  if (none_fits) return total === 1 ? "This picture does not fit" : `None of these ${all} fits`;
  const more = unsure_count ? `, and ${number(unsure_count)} more may` : "";
  const said = unsure
    ? `Unsure: ${number(unsure_count)} of ${all} may fit`
    : `${number(fitting)} of ${all} ${fitting === 1 ? "fits" : "fit"}${more}`;
  return indexing ? `${said} so far` : said;
}

const legendOf = ({ none_fits }) =>
  none_fits === null
    ? "This method or model cannot tell whether any of them fits."
    : "The match is the chance that a picture shows what you mean.";

/** `ranking` has its `total`. `remove(picture)` and `more()` each give a button. */
export function ranked(ranking, { remove, more, legend = legendOf(ranking) } = {}) {
  const { pictures, total } = ranking;
  const kindOf = ({ fits, unsure }) => (fits === false ? (unsure ? "maybe" : "rest") : "good");
  const { good = [], maybe = [], rest = [] } = Object.groupBy(pictures, kindOf);
  const group = (id, some, heading) =>
    some.length > 0 && [
      heading && h("h3", { class: "apart", key: `above ${id}` }, heading),
      h(
        "ol",
        { id, class: "grid" },
        some.map((picture) => tile(picture, { best: picture === good[0], remove })),
      ),
    ];
  return [
    skippedFiles(ranking.skipped),
    ranking.indexing && partial(),
    h("h2", { id: "verdict", "aria-live": "polite" }, verdict(ranking)),
    h("p", { class: "quiet lead", key: "legend" }, legend),
    group("fitting", good),
    group("unsure", maybe, good.length > 0 && "These may fit"),
    group(
      "others",
      rest,
      rest.length < pictures.length ? "These probably do not fit" : "The closest",
    ),
    more &&
      pictures.length < total &&
      h(
        "p",
        { class: "more", key: "more" },
        button("Show more", more),
        h("span", { class: "quiet" }, `${number(pictures.length)} of ${number(total)} shown`),
      ),
    credits(pictures),
  ];
}
