// The Vocabulary screen's state: the list, its entries, their cards, and the user's corrections.

import { asFile, post, send } from "./api.js";
import { Attachments, merged } from "./corrections.js";
import { fileName, save } from "./downloads.js";
import { Job } from "./job.js";
import { keep, large, newId, recall } from "./kept.js";
import { Lookups } from "./lookups.js";
import { ownPicture, removeOwn, restoreOwn } from "./own.js";
import { Corrections } from "./placing.js";
import { settings } from "./settings.js";
import { listVersions } from "./upgrading.js";

const BLANK = {
  text: "",
  file: null, // In place of the text: { id, name } of a workbook or a board.
  columns: "",
  submitted: null, // The three above, as the cards were made from them.
  versions: [], // With the corrections, as lib/placing.js keeps them.
  title: "",
  named: null,
  front: "word",
  grid: "",
  colours: false,
  doubtfulFirst: true,
};

export const state = recall("list", structuredClone(BLANK));
/** Its result has `rows`, `notes`, and the `form` that they were read from. */
export const reading = new Job();
export const opening = new Job();
export const corrections = new Corrections({ state, change }, "/api/placed/entries");
export const cards = new Lookups("cards", {
  atOnce: 8,
  async ask(requests) {
    const { cards: answers, indexing } = await post("/api/cards", {
      entries: requests,
      method: requests[0].method,
    });
    return { answers, indexing };
  },
  pictures: ({ picture }) => (picture ? [picture] : []),
  lacks: ({ picture, chosen, lost }) => lost || !(picture || chosen),
});

export function change(changes) {
  keep("list", Object.assign(state, changes));
}

// English is only what we assume, so a list that names its language is believed.
const statedLanguage = () => (settings.lang === "en" ? "" : settings.lang);

const source = ({ text, file, columns }) => ({ text: file ? "" : text, file, columns });

export const isEdited = () => JSON.stringify(source(state)) !== JSON.stringify(state.submitted);

export function submit() {
  opening.clear();
  const before = state.submitted?.file;
  if (before && before.id !== state.file?.id) large.delete(before.id);
  change({ submitted: source(state) });
  return read();
}

/** A file that is no list leaves the present one as it is. */
export function openFile(file) {
  return opening.run(async (signal) => {
    if (file.type.startsWith("image/")) {
      throw new Error(`${file.name} is a picture. To put it on a card, click that card first.`);
    }
    if (/\.(txt|csv|tsv|md)$/i.test(file.name)) {
      const { text } = await (
        await send("/api/text", { file, lang: settings.lang }, signal)
      ).json();
      change({ text, file: null });
    } else {
      await send("/api/entries", { file, lang: statedLanguage() }, signal);
      const kept = { id: newId(), name: file.name };
      await large.put(kept.id, new Blob([await file.arrayBuffer()]));
      change({ file: kept });
    }
    change({ columns: "", title: file.name.replace(/\.[^.]*$/, "") });
    submit();
  });
}

export async function read() {
  if (!state.submitted) return;
  const { text, file, columns } = state.submitted;
  await reading.run(async (signal) => {
    const content = file ? await large.get(file.id) : text;
    if (content === undefined)
      throw new Error(`This browser no longer has ${file.name}. Open it again.`);
    const lang = statedLanguage();
    const form = { file: new File([content], file?.name ?? "The list"), lang, columns };
    const { entries, notes } = await (await send("/api/entries", form, signal)).json();
    const parts = entries.map(filledCells);
    if (state.corrections) {
      change({ versions: listVersions(state.corrections, entries), corrections: undefined });
    }
    await restoreOwn(corrections.all.map(({ changes }) => changes.own).filter(Boolean));
    await corrections.follow(parts, {}, signal);
    const rows = entries.map((entry, place) => ({
      entry,
      place,
      correction: corrections.at(place),
    }));
    return { rows, notes, form };
  });
  wantCards();
}

/** The browser has little room, and most cells are empty. */
const filledCells = ({ notes, ...entry }) =>
  Object.fromEntries(Object.entries(entry).filter(([, cell]) => cell));

export const rows = () => reading.result?.rows ?? [];

/** The entry as it is now looked for. */
export function requestOf({ entry, correction }) {
  const { own, ...changes } = correction?.changes ?? {};
  const picture = ownPicture(own) ? { picture: "none" } : {};
  return { ...entry, ...changes, ...picture, extras: {}, method: settings.method };
}

function wantCards(urgent = []) {
  if (reading.result) cards.want([...urgent, ...rows()].map(requestOf));
}

export function correct(row, changes) {
  const after = merged(row.correction?.changes, changes);
  corrections.remove((each) => each === row.correction);
  const { word, phrase, hint, translation } = row.entry;
  const context = phrase || hint || translation;
  const text = context ? `${word} (${context})` : word;
  row.correction = after && { place: row.place, text, changes: after };
  if (after) corrections.add(row.correction);
  wantCards([row]);
}

export function forget(correction) {
  removeOwn(correction.changes.own);
  corrections.remove((each) => each === correction);
}

/** Each row with its card, its picture and its notes, as they are shown and as they are saved. */
export function reviewed() {
  const all = rows().map((row) => {
    const fresh = cards.get(requestOf(row));
    row.card = fresh ?? row.card; // The last one stands in while the next is made.
    const picture = ownPicture(row.correction?.changes.own) ?? row.card?.picture;
    return { row, card: row.card, picture, isWaiting: !fresh };
  });
  const users = Map.groupBy(
    all.filter(({ picture }) => picture?.path),
    ({ picture }) => picture.path,
  );
  const nameOf = ({ card }) =>
    card.phrase || (card.hint ? `${card.word} (${card.hint})` : card.word);
  for (const each of all.filter(({ card }) => card)) {
    const sharing = (users.get(each.picture?.path) ?? []).slice(0, 4).map(nameOf);
    const others = [...new Set(sharing)].filter((name) => name !== nameOf(each));
    const isLost = each.row.correction?.changes.own && !ownPicture(each.row.correction.changes.own);
    each.notes = [
      ...each.card.notes,
      isLost && "this browser no longer has your own picture",
      others.length > 0 && `picture also used for: ${others.join("; ")}`,
    ].filter(Boolean);
  }
  return all.filter(({ card }) => card);
}

/** Anki merges decks of one name, so an unnamed deck is called after its first words. */
function naming() {
  const all = rows().map(({ entry }) => entry.word.slice(0, 30));
  // Under another name, Anki would add every note again.
  if (state.named?.words.some((word) => all.includes(word))) return state.named;
  const words = all.slice(0, 3);
  return { words, title: words.join(", ") + (all.length > 3 ? "…" : "") };
}

export const defaultTitle = () => naming().title;

export function download(format, sheet = "") {
  const attachments = new Attachments();
  const seen = reviewed().map(({ row, card, notes }) => ({
    picture: attachments.refer(card.picture, row.correction?.changes),
    chosen: card.chosen,
    lang: card.lang,
    sense: card.named_sense,
    means: card.means,
    found: card.sense,
    sense_probability: card.sense_probability,
    confidence: card.confidence,
    target: card.target,
    notes,
  }));
  const { front, grid, colours } = state;
  const title = state.title.trim() || defaultTitle();
  if (format === "apkg") change({ named: naming() });
  const design = { format, title, front, grid, colours, sheet };
  const form = {
    ...reading.result.form,
    ...design,
    cards: asFile(seen, "cards"),
    pictures: attachments.files,
  };
  save(fileName(`${title} ${sheet}`, format), () => send("/api/deck", form));
}

export function startOver() {
  for (const { changes } of corrections.all) removeOwn(changes.own);
  corrections.remove(() => true);
  for (const file of [state.file, state.submitted?.file]) if (file) large.delete(file.id);
  change({ ...structuredClone(BLANK), corrections: undefined });
  reading.clear();
  cards.want([]);
}
