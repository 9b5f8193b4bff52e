// A file becomes a new document, so the one that was open stays as it is.

import { send } from "./api.js";
import { Job } from "./job.js";
import { large, newId } from "./kept.js";
import * as list from "./list.js";
import { addReduced, fromBase64 } from "./own.js";
import * as story from "./story.js";

export const opening = new Job();

const DESKS = { list: list.desk, story: story.desk };
const TEXTS = { list: /\.(txt|csv|tsv|md)$/i, story: /\.(txt|md)$|^[^.]*$/i };

export const isSaved = (file) => /\.picsense$/i.test(file.name);

/** `kind` is the screen's. A saved document goes to the screen of its own kind. */
export function openFile(file, kind) {
  return opening.run(async (signal) => {
    const { kind: found = kind, title, ...state } = await stateFrom(file, kind, signal);
    signal.throwIfAborted();
    const named = { ...state, title: title || file.name.replace(/\.[^.]*$/, "") };
    DESKS[found].add(named, `opening ${file.name}`);
    if (!location.hash.startsWith(`#${found}`)) location.hash = found;
  });
}

async function stateFrom(file, kind, signal) {
  if (file.type.startsWith("image/")) {
    const thing = kind === "list" ? "card" : "word";
    throw new Error(`${file.name} is a picture. Drop it on a ${thing}, or click the ${thing}.`);
  }
  if (isSaved(file) || (kind === "story" && !TEXTS.story.test(file.name))) {
    return saved(await (await send("/api/opened", { file }, signal)).json(), file);
  }
  // What was chosen for a document that is still blank was chosen for this file.
  const chosen = DESKS[kind].chosenForNext;
  if (TEXTS[kind].test(file.name)) {
    const { text } = await (await send("/api/text", { file, lang: chosen.lang }, signal)).json();
    return { ...chosen, ...submitted(kind, { text }) };
  }
  await send("/api/entries", { file, ...list.languageOf(chosen) }, signal); // It may be no list.
  return { ...chosen, ...submitted(kind, { file: await kept(file, file.name) }) };
}

function submitted(kind, { text = "", file = null, columns = "" }) {
  if (kind === "story") return { text, submitted: text };
  return { text, file, columns, submitted: { text, file, columns } };
}

/** It is copied now, since the file may be moved later. */
async function kept(content, name) {
  const id = newId();
  await large.put(id, new Blob([await content.arrayBuffer()]));
  return { id, name };
}

async function saved({ kind, title, lang, text, settings, versions, swaps, ...files }, { name }) {
  const ids = new Map();
  for (const [key, picture] of Object.entries(files.pictures)) {
    ids.set(key, await addReduced(picture.name, fromBase64(picture.data)));
  }
  for (const { changes } of [...versions.flatMap(({ corrections }) => corrections), ...swaps]) {
    if (changes.own) changes.own = ids.get(changes.own);
  }
  const file = files.board ? await kept(fromBase64(files.board), `${name}.obz`) : null;
  const symbolSets = settings.symbol_sets.split(" ");
  const source = submitted(kind, { text, file, columns: settings.columns });
  const language = { lang: lang || "en", isLangChosen: Boolean(lang) };
  return { kind, title, ...settings, ...language, ...source, symbolSets, versions, swaps };
}
