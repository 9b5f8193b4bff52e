// Sort: the folder's pictures, grouped by a word's meanings.

import { addressOf, goTo } from "../lib/address.js";
import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { Job } from "../lib/job.js";
import { keep, recall } from "../lib/kept.js";
import { server } from "../lib/server.js";
import { inLanguage, settings } from "../lib/settings.js";
import { counted, number } from "../lib/wording.js";
import {
  button,
  form,
  hint,
  input,
  ownFailure,
  partial,
  skippedFiles,
  source,
  submit,
  waiting,
} from "../parts/controls.js";
import { credits, tile } from "../parts/pictures.js";
import { lemmasOf } from "../parts/senses.js";

const AT_FIRST = 12;
const MOST = 500;

const state = {
  ...recall("sort", { word: "", unfolded: [] }),
  typed: "",
  answer: new Job(),
};

const address = () => addressOf("sort", { word: state.word, lang: settings.lang });

const keepState = () => keep("sort", { word: state.word, unfolded: state.unfolded });

function open({ word = "" }) {
  if (word !== state.word) {
    state.unfolded = [];
    state.answer.clear();
  }
  Object.assign(state, { word, typed: word });
  keepState();
  refresh();
}

/** Why these pictures cannot be sorted, if they cannot. */
function obstacle() {
  const { folders } = server.status.folder;
  return (
    folders.length > 1 &&
    `Sort takes one folder, and picsense is serving ${folders.length}: ${folders.join(", ")}. Start it again with one of them.`
  );
}

function refresh() {
  if (!state.word.trim() || obstacle()) return state.answer.clear();
  const query = { word: state.word, lang: settings.lang, top: MOST };
  return state.answer.run((signal) => get("/api/sort", query, signal));
}

function sort() {
  open({ word: state.typed });
  goTo(address(), "step");
}

/** `size` pictures belong together, of which these are the closest. */
function tiles(key, pictures, size) {
  const shown = state.unfolded.includes(key) ? pictures : pictures.slice(0, AT_FIRST);
  const unfold = () => {
    state.unfolded = [...state.unfolded, key];
    keepState();
  };
  return [
    shown.length > 0 &&
      h(
        "ol",
        { class: "grid", key },
        shown.map((picture) => tile(picture)),
      ),
    shown.length < size &&
      h(
        "p",
        { class: "more", key: `more ${key}` },
        shown.length < pictures.length && button("Show more", unfold),
        h("span", { class: "quiet" }, `The closest ${number(shown.length)} are shown`),
      ),
  ];
}

function group({ sense, also, size, pictures, unsure, unsure_count }) {
  const key = sense?.id ?? "none";
  const counts = [
    size && counted(size, "picture"),
    unsure_count && `${number(unsure_count)} that may fit`,
  ];
  return h(
    "section",
    { key },
    h(
      "h2",
      {},
      sense ? [lemmasOf(sense), sense.lemmas.length > 0 && ": ", sense.gloss] : "None of these",
    ),
    h(
      "p",
      { class: "quiet lead" },
      [...counts.filter(Boolean), ...also.map(({ gloss }) => `also: ${gloss}`)].join(" · "),
    ),
    tiles(key, sense ? pictures : pictures.map((each) => ({ ...each, match: null })), size),
    size > 0 && unsure_count > 0 && h("h3", { class: "apart" }, "These may fit"),
    tiles(`${key} unsure`, unsure, unsure_count),
  );
}

function groups({ word, groups: all, skipped, indexing }) {
  const found = all.filter(({ sense }) => sense).length;
  const outcome = found
    ? `${counted(found, "meaning")} of “${word}” found`
    : `No picture of “${word}” found`;
  return [
    skippedFiles(skipped),
    indexing && partial(),
    h("p", { id: "verdict", role: "status" }, outcome, indexing ? " so far." : "."),
    all.filter(({ size, unsure_count }) => size || unsure_count).map(group),
    credits(all.flatMap(({ pictures, unsure }) => [...pictures, ...unsure])),
  ];
}

function view() {
  if (obstacle()) return hint("There is nothing to sort here", obstacle());
  const { result, error, busy } = state.answer;
  const typed = (text) => Object.assign(state, { typed: text });
  return [
    form(
      sort,
      { key: "sort" },
      h("label", { class: "prompt", for: "sort-word" }, "A word whose meanings to sort by"),
      h(
        "div",
        { class: "field" },
        input(state.typed, typed, {
          id: "sort-word",
          placeholder: "bat",
          required: true,
          ...inLanguage(),
        }),
        submit("Sort"),
      ),
    ),
    h(
      "div",
      { id: "groups", "aria-busy": busy },
      !busy && ownFailure(error),
      busy && !result && waiting(),
      result && groups(result),
      !(result || error || busy) &&
        hint(
          `Sort the ${source()} by meaning`,
          "“Crane” puts the birds in one group and the machines in another. No file is moved.",
        ),
    ),
  ];
}

export default {
  title: "Sort",
  audience: "Curators",
  purpose: "group a folder by the meanings of a word",
  address,
  open,
  refresh,
  view,
  isBusy: () => state.answer.busy,
};
