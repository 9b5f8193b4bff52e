// Rank: which of the user's own pictures shows a word as a phrase means it.

import { download, send } from "../lib/api.js";
import { afterDrawing, h, redraw } from "../lib/dom.js";
import { keep, recall } from "../lib/kept.js";
import { addOwn, ownFile, ownPicture, preview, restoreOwn } from "../lib/own.js";
import { Question } from "../lib/question.js";
import { server } from "../lib/server.js";
import { changeSettings } from "../lib/settings.js";
import { Steps } from "../lib/undo.js";
import { counted, megabytes } from "../lib/wording.js";
import { answerLayout, phraseForm } from "../parts/asking.js";
import {
  button,
  failure,
  fileButton,
  PICTURE_FILES,
  skippedFiles,
  undoButtons,
} from "../parts/controls.js";
import { tile } from "../parts/pictures.js";
import { ranked } from "../parts/ranking.js";

const ROOM_FOR_THE_FORM = 2 ** 20;

const question = new Question("rank", rank);
const state = { ids: [], refused: [], error: "" };
const steps = new Steps();
const restored = restoreOwn(recall("uploads", { ids: [] }).ids);
let changing = restored.then((ids) => {
  state.ids = ids;
  redraw();
});

async function rank(query, signal) {
  await changing;
  if (!state.ids.length) return null;
  // Sent by id: a browser rewrites some characters of a name, and two files may share one.
  const { ids } = state;
  const pictures = ids.map((id) => ownFile(id, id));
  const named = (text) =>
    ids.reduce((rest, id) => rest.replace(id, () => ownPicture(id)?.name), text);
  const response = await send("/api/rank", { ...query, pictures }, signal).catch((error) => {
    throw new Error(named(error.message));
  });
  return response.json();
}

/** One change of the pictures at a time. */
function change(work) {
  changing = changing.then(async () => {
    Object.assign(state, { refused: [], error: "" });
    await work().catch((error) => Object.assign(state, { error: error.message }));
    keep("uploads", { ids: state.ids });
  });
  question.ask();
}

async function add(files) {
  const { max_pictures, max_picture_bytes, max_request_bytes } = server.status;
  for (const file of files) {
    try {
      const size = state.ids.reduce((sum, id) => sum + ownPicture(id).blob.size, file.size);
      const isFull = size > max_request_bytes - ROOM_FOR_THE_FORM && file.size <= max_picture_bytes;
      if (isFull || state.ids.length >= max_pictures) {
        const most = `${max_pictures} pictures or ${megabytes(max_request_bytes)}`;
        throw new Error(`at most ${most} can be ranked at once; for more, serve their folder`);
      }
      state.ids = [...state.ids, await addOwn(file)];
      preview(state.ids.at(-1));
    } catch (error) {
      state.refused.push({ path: file.name, reason: error.message });
    }
  }
}

function take(files) {
  change(() => add(files));
  if (!question.state.phrase) afterDrawing("phrase", (field) => field.focus());
}

function remove(ids) {
  change(async () => {
    state.ids = state.ids.filter((id) => !ids.includes(id));
  });
  const undo = () =>
    change(async () => {
      state.ids = [...new Set([...state.ids, ...ids])];
    });
  steps.record({ label: `removing ${counted(ids.length, "picture")}`, undo });
  afterDrawing("drop", (zone) => zone.querySelector("button").focus({ preventScroll: true }));
}

function demo() {
  const fetched = async (path) => new File([await download(path)], path.split("/").pop());
  change(async () => add(await Promise.all(server.status.demo.map(fetched))));
  changeSettings({ lang: "en" });
  question.type("baseball bat");
}

function pictures() {
  const own = (id) => ({ ...ownPicture(id), path: id });
  const removeOne = ({ path }) => remove([path]);
  const unranked = (ids) =>
    ids.length > 0 &&
    h(
      "ol",
      { id: "unranked", class: "grid" },
      ids.map((id) => tile(own(id), { remove: removeOne })),
    );
  const ranking = question.answer.result?.ranking;
  if (!ranking) return [skippedFiles(state.refused), unranked(state.ids)];
  const present = (some) => some.filter(({ path }) => state.ids.includes(path));
  const skipped = present(ranking.skipped).map(({ path, reason }) => ({
    path: own(path).name,
    reason,
  }));
  const shown = present(ranking.pictures).map((each) => ({ ...each, ...own(each.path) }));
  const left = state.ids.filter((id) => !shown.some(({ path }) => path === id));
  return [
    ranked(
      { ...ranking, pictures: shown, skipped: [...state.refused, ...skipped] },
      { remove: removeOne },
    ),
    left.length > 0 && h("h3", { class: "apart", key: "left" }, "Not ranked"),
    unranked(left),
  ];
}

function dropZone() {
  const isFilled = state.ids.length > 0;
  return h(
    "div",
    { id: "drop", class: isFilled ? "drop filled" : "drop" },
    h(
      "p",
      {},
      h("b", {}, isFilled ? "Drop or paste more pictures" : "Drop or paste pictures to rank"),
      h(
        "span",
        { class: "quiet" },
        "They stay in this browser. picsense looks at them and keeps none.",
      ),
    ),
    h(
      "div",
      { class: "chips" },
      fileButton("Choose pictures", take, { id: "files", accept: PICTURE_FILES, multiple: true }),
      isFilled ? button("Remove all", () => remove(state.ids)) : button("Try the demo", demo),
      steps.toUndo && undoButtons(steps),
    ),
  );
}

function submitted() {
  changing.then(() => {
    state.error = state.ids.length ? "" : "Add some pictures to rank.";
    redraw();
  });
}

export default {
  title: "Rank",
  audience: "Researchers and the curious",
  purpose: "which of a few pictures shows a word",
  steps,
  hasMethod: true,
  address: () => question.address,
  open: (query) => question.open(query),
  // The folder does not bear on uploads.
  refresh: () => question.answer.error && question.ask(),
  isBusy: () => question.answer.busy,
  take,
  view: () => [
    phraseForm(question, "Rank", submitted),
    answerLayout(question, failure(state.error), pictures(), dropZone()),
  ],
};
