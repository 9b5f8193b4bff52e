// Changes the picture or the meaning of one card, or of one word of a story.

import { get } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { Job } from "../lib/job.js";
import { addOwn, ownPicture, preview } from "../lib/own.js";
import { PAGE, search } from "../lib/searching.js";
import {
  button,
  checkbox,
  closeDialog,
  dialog,
  failure,
  fileButton,
  form,
  input,
  labelled,
  PICTURE_FILES,
  partial,
} from "./controls.js";
import { credits, image, pathOf } from "./pictures.js";
import { senseList } from "./senses.js";

let state = null;

/**
 * `subject()` gives, as they now are: a `title`, the `question` to search for, the `picture`,
 * `negated`, `isCorrected` and `correct(changes, isEverywhere)`. A card also has its `sense` and
 * `hasMeanings`. A story's word has the `choices` to show first, and `everywhere`: its `word`,
 * whether such a swap `isShown` or `isLikely` to be wanted, and `spread()` to make one of its own.
 */
export function openPicker(desk, subject) {
  const { loads } = desk;
  const { question, hasMeanings, everywhere } = subject();
  const { word, phrase, lang, means = "" } = question;
  state = {
    subject,
    isDated: () => desk.loads !== loads, // Another tab has changed the document.
    typed: "",
    isEverywhere: everywhere?.isLikely,
    means,
    count: PAGE,
    error: "",
    results: new Job(),
    senses: new Job(),
  };
  if (hasMeanings) state.senses.run((signal) => get("/api/senses", { word, phrase, lang }, signal));
  look();
}

function look(delay) {
  const { subject, typed, count, results } = state;
  const { question } = subject();
  const { lang, method } = question;
  const query = typed.trim() ? { word: typed, lang, method } : question;
  results.run((signal) => search(query, count, signal), delay);
}

function choose(changes, isEverywhere = state.isEverywhere) {
  state.subject().correct(changes, isEverywhere);
  closeDialog("picker");
}

function mean(meaning) {
  state.subject().correct({ sense: "", means: "", ...meaning });
  Object.assign(state, { typed: "", means: meaning.means ?? "", count: PAGE });
  look();
  const meanings = document.getElementById("picker-meanings");
  meanings.open = false;
  meanings.firstChild.focus();
}

async function take([file]) {
  const picking = state;
  try {
    const own = await addOwn(file);
    await preview(own);
    const { problem } = ownPicture(own);
    if (problem) throw new Error(problem);
    if (state === picking) choose({ own }); // Else another document may be open by now.
  } catch (error) {
    picking.error = `${file.name}: ${error.message}`;
    redraw();
  }
}

/** While it is open, it takes what is dropped or pasted. */
export const pickerTakes = () => state && take;

/** Opens the picker, which then takes the picture as the drop goes on to the page. */
export const onDroppedPicture = (open) => (event) => {
  const [file] = event.dataTransfer.files;
  const suffix = file?.name.toLowerCase().match(/\.\w+$/)?.[0];
  if (file?.type.startsWith("image/") || PICTURE_FILES.split(",").includes(suffix)) open();
};

function close() {
  state = null;
  redraw();
}

function meanings({ sense, question }) {
  const typed = (means) => Object.assign(state, { means });
  return h(
    "details",
    { id: "picker-meanings" },
    h(
      "summary",
      {},
      h("b", {}, "Meaning: "),
      question.means || sense?.gloss || "not known",
      h("span", { class: "tag" }, " Change"),
    ),
    failure(state.senses.error),
    senseList(state.senses.result?.senses ?? [], sense, Boolean(question.sense), (id) =>
      mean({ sense: id }),
    ),
    form(
      () => mean({ means: state.means.trim() }),
      { class: "field" },
      labelled("Or say what you mean", input(state.means, typed, { id: "picker-means" })),
      h("button", {}, "Use"),
    ),
  );
}

function results({ picture: current, choices = [] }) {
  const { result, error, busy } = state.results;
  const found = [...(state.typed.trim() ? [] : choices), ...(result?.pictures ?? [])];
  const pictures = [...new Map(found.map((each) => [each.path, each])).values()];
  const choice = (picture) =>
    h(
      "li",
      { key: picture.path },
      button([image(picture), pathOf(picture)], () => choose({ picture: picture.name }), {
        "aria-label": `Use ${picture.name}`,
        "aria-pressed": picture.path === current?.path,
      }),
    );
  const more = () => {
    state.count += PAGE;
    look();
  };
  return h(
    "div",
    { "aria-busy": busy, key: "results" },
    failure(error),
    result?.indexing && partial(),
    h("ol", { class: "grid choices" }, pictures.map(choice)),
    result?.pictures.length < result?.total && h("p", { class: "more" }, button("Show more", more)),
    credits(pictures),
  );
}

function undoing({ isCorrected, everywhere }) {
  const undo = (label, isEverywhere) => button(label, () => choose(null, isEverywhere));
  if (everywhere?.isShown) return [undo("Undo here", false), undo("Undo everywhere", true)];
  return isCorrected && undo("Undo my changes", false);
}

function marks({ everywhere, negated, correct }) {
  const spread = (isEverywhere) => {
    state.isEverywhere = isEverywhere;
    if (isEverywhere) everywhere.spread();
    redraw();
  };
  return h(
    "div",
    { class: "options" },
    everywhere &&
      checkbox(
        `In all places where the story has “${everywhere.word}”`,
        Boolean(state.isEverywhere),
        spread,
      ),
    checkbox("Crossed out, to say “not”", Boolean(negated), (is) => correct({ negated: is })),
  );
}

/** For when the folder has changed. */
export const refreshPicker = () => state && !state.results.busy && look();

export function picker() {
  if (!state) return null;
  if (state.isDated()) closeDialog("picker");
  const subject = state.subject();
  const typed = (text) => {
    Object.assign(state, { typed: text, count: PAGE });
    look(400);
  };
  return dialog(
    "picker",
    ["A picture for ", h("bdi", {}, `“${subject.title}”`)],
    close,
    subject.hasMeanings && meanings(subject),
    h(
      "div",
      { class: "chips" },
      form(
        () => look(),
        { class: "grow" },
        input(state.typed, typed, {
          type: "search",
          placeholder: "Search for another picture",
          "aria-label": "Search for another picture",
        }),
      ),
      fileButton("Add my own", take, { id: "own-picture", accept: PICTURE_FILES }),
      button("No picture", () => choose({ picture: "none" })),
      undoing(subject),
    ),
    marks(subject),
    failure(state.error),
    results(subject),
  );
}
