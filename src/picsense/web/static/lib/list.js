// The Vocabulary screen's state: the list, its entries, their cards, and the user's corrections.

import { post, send } from "./api.js";
import { merged } from "./corrections.js";
import { Desk } from "./desk.js";
import { Job } from "./job.js";
import { large, same } from "./kept.js";
import { Lookups } from "./lookups.js";
import { fromBase64, ownPicture, restoreOwn } from "./own.js";
import { Corrections } from "./placing.js";
import { server } from "./server.js";
import { listVersions, shelveOldWork } from "./upgrading.js";

const BLANK = {
  file: null, // In place of the text: { id, name } of a workbook or a board.
  columns: "",
  submitted: null, // The text and the two above, as the cards were made from them.
  firstWords: "",
  named: null,
  front: "word",
  tags: "",
  grid: "",
  colours: false,
  sheet: "",
  doubtfulFirst: true,
};

shelveOldWork("list");
export const desk = new Desk("list", BLANK, { left, replaced });
export const { state } = desk;
export const change = (changes) => desk.change(changes);
/** Its result has `rows`, `notes`, and the `form` that they were read from. */
export const reading = new Job();
export const corrections = new Corrections(desk, "/api/placed/entries");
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

function left() {
  reading.clear();
  cards.want([]);
}

function replaced() {
  corrections.reload();
  if (!state.submitted) left();
  read();
}

/** A list that names its language is believed, unless the user has chosen another for it. */
export const languageOf = ({ lang, isLangChosen }) => (isLangChosen ? { lang } : { assumed: lang });

const source = ({ text, file, columns }) => ({ text: file ? "" : text, file, columns });

export const isEdited = () => !same(source(state), state.submitted);

export function submit() {
  const { submitted } = state;
  if (submitted && isEdited()) desk.record("the change of the list", { ...submitted, submitted });
  desk.submit(source(state));
  return read();
}

export async function read() {
  if (!state.submitted) return;
  await reading.run(async (signal) => {
    const form = await formOf(state.submitted);
    const answer = await (await send("/api/entries", form, signal)).json();
    const { entries, cells, pictures, notes } = answer;
    signal.throwIfAborted();
    if (state.corrections) {
      change({ versions: listVersions(state.corrections, entries, cells), corrections: undefined });
    }
    await restoreOwn(corrections.all.map(({ changes }) => changes.own).filter(Boolean));
    await corrections.follow(cells, {}, signal);
    const [lang, other] = new Set(entries.map((entry) => entry.lang).filter(Boolean));
    if (!other && server.status.languages.includes(lang)) change({ lang });
    const rows = entries.map((entry, place) => new Row(entry, place, pictures[place]));
    return { rows, notes, form };
  });
  if (reading.result && !reading.busy) change({ firstWords: naming().title });
  wantCards();
}

async function formOf({ text, file, columns }) {
  const content = file ? await large.get(file.id) : text;
  if (content === undefined) {
    throw new Error(`This browser no longer has ${file.name}. Open it again.`);
  }
  const language = languageOf({ ...state, ...desk.settings });
  return { file: new File([content], file?.name ?? "The list"), columns, ...language };
}

const boardPictures = new Map(); // Addresses, by the pictures' data.

class Row {
  /** `onBoard` is the picture that its button has, if the list is a board. */
  constructor(entry, place, onBoard) {
    Object.assign(this, { entry, place });
    if (!onBoard) return;
    const { data, ...about } = onBoard;
    if (!boardPictures.has(data)) boardPictures.set(data, URL.createObjectURL(fromBase64(data)));
    this.onBoard = { ...about, thumbnail: boardPictures.get(data) };
  }

  get changes() {
    return corrections.at(this.place)?.changes;
  }

  /** The picture that it shows in place of one from the folder. */
  get held() {
    return ownPicture(this.changes?.own) ?? (this.changes?.picture ? undefined : this.onBoard);
  }
}

export const rows = () => reading.result?.rows ?? [];

/** The entry as it is now looked for. */
export function requestOf({ entry, changes = {}, held }) {
  const { picture = entry.picture, sense = entry.sense, means = entry.means, negated } = changes;
  const cells = { picture: held ? "none" : picture, sense, means };
  if (negated !== undefined) cells.negated = negated ? "yes" : "no";
  return { ...entry, ...cells, extras: {}, method: desk.settings.method };
}

function wantCards(urgent = []) {
  if (reading.result) cards.want([...urgent, ...rows()].map(requestOf));
}

export function correct(row, changes) {
  const { word, phrase, hint, translation } = row.entry;
  const [before, after] = [corrections.at(row.place), merged(row.changes, changes)];
  desk.record(`the change of “${word}”`, { versions: state.versions });
  corrections.remove((each) => each === before);
  const context = phrase || hint || translation;
  const text = context ? `${word} (${context})` : word;
  if (after) corrections.add({ place: row.place, text, changes: after });
  wantCards([row]);
}

export function forget(correction) {
  desk.record(`forgetting “${correction.text}”`, { versions: state.versions });
  corrections.remove((each) => each === correction);
}

/** Each row with its card, its picture and its notes, as they are shown and as they are saved. */
export function reviewed() {
  const all = rows().map((row) => {
    const fresh = cards.get(requestOf(row));
    row.card = fresh ?? row.card; // The last one stands in while the next is made.
    return { row, card: row.card, picture: row.held ?? row.card?.picture, isWaiting: !fresh };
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
    const isLost = each.row.changes?.own && !ownPicture(each.row.changes.own);
    each.notes = [
      ...each.card.notes,
      isLost && "this browser no longer has your own picture",
      others.length > 0 && `picture also used for: ${others.join("; ")}`,
    ].filter(Boolean);
  }
  return all.filter(({ card }) => card);
}

/** Anki merges decks of one name, so an unnamed deck is called after its first words. */
export function naming() {
  const all = rows().map(({ entry }) => entry.word.slice(0, 30));
  // Under another name, Anki would add every note again.
  if (state.named?.words.some((word) => all.includes(word))) return state.named;
  const words = all.slice(0, 3);
  return { words, title: words.join(", ") + (all.length > 3 ? "…" : "") };
}

export const defaultTitle = () => naming().title;
