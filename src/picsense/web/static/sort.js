// Sort: the folder's pictures, grouped by a word's senses.

import { $, announce, card, counted, element, fileName, get, task } from "./common.js";

const SHOWN = 100;
const SHOWN_OF_THE_REST = 14;

function group({ sense, also, size, pictures }) {
  const shown = sense ? pictures : pictures.slice(0, SHOWN_OF_THE_REST);
  const notes = [
    counted(size, "picture") + (shown.length < size ? `; the closest ${shown.length} are shown` : ""),
    ...also.map(({ gloss }) => `also: ${gloss}`),
  ];
  const title = sense ? [element("bdi", {}, sense.lemmas.slice(0, 3).join(", ")), `: ${sense.gloss}`] : ["None of these"];
  return element("section", {},
    element("h2", {}, ...title),
    element("p", { class: "quiet" }, notes.join(" · ")),
    element("ol", { class: "grid" }, ...shown.map(({ path, thumbnail, match }) =>
      card(fileName(path), thumbnail, sense && match !== null ? { share: match, aside: "match" } : {}))));
}

export function show() {
  if (!$("sort-word").value.trim()) return;
  task(async (signal) => {
    const query = { word: $("sort-word").value, lang: $("lang").value, top: SHOWN };
    const { groups } = await get("/api/sort", query, signal);
    $("groups").replaceChildren(...groups.filter(({ size }) => size).map(group));
    announce(`${counted(groups.length - 1, "sense")} found in the folder.`);
  });
}

export function start() {
  $("sort").onsubmit = (event) => (event.preventDefault(), show());
}
