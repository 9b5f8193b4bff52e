// The Story screen's state: the text, its sentences, their symbols, and the user's swaps.

import { post } from "./api.js";
import { isUsers, merged } from "./corrections.js";
import { Desk } from "./desk.js";
import { Job } from "./job.js";
import { Lookups } from "./lookups.js";
import { ownPicture, restoreOwn } from "./own.js";
import { Corrections } from "./placing.js";
import { shelveOldWork, storyVersions } from "./upgrading.js";

const BLANK = {
  submitted: "",
  swaps: [], // { word, changes }: those that hold wherever their word stands.
};

shelveOldWork("story");
export const desk = new Desk("story", BLANK, { left, replaced });
export const { state } = desk;
export const change = (changes) => desk.change(changes);
/**
 * Its result has the `sentences`, each with its `text`, `paragraph` and `names`; their `lang`;
 * `notes`; and `swapped`, which has by place the word of the swap that holds there.
 */
export const reading = new Job();
export const corrections = new Corrections(desk, "/api/placed/words");
const lastUnits = new Map(); // By sentence. They stand in while the next are made.

export const strips = new Lookups("units", {
  atOnce: 4,
  async ask(requests) {
    const body = { sentences: requests, lang: requests[0].lang };
    const { sentences: answers, indexing } = await post("/api/units", body);
    return { answers, indexing };
  },
  pictures: ({ units }) => units.map(({ picture }) => picture).filter(Boolean),
  lacks: () => false,
});

/** The pictures that the user swapped in, by name. */
export const named = new Lookups("named", {
  atOnce: 100,
  async ask(names) {
    const { pictures, indexing } = await post("/api/named", { names });
    return { answers: pictures.map((picture) => ({ picture })), indexing };
  },
  pictures: ({ picture }) => (picture ? [picture] : []),
  lacks: ({ picture }) => !picture,
});

function left() {
  reading.clear();
  lastUnits.clear();
  strips.want([]);
  named.want([]);
}

function replaced() {
  corrections.reload();
  if (!state.submitted) left();
  read();
}

export function submit() {
  const { submitted, text } = state;
  if (submitted && text !== submitted) {
    desk.record("the change of the story", { text: submitted, submitted });
  }
  desk.submit(text);
  return read();
}

export async function read() {
  if (!state.submitted) return;
  const { lang } = desk.settings;
  await reading.run(async (signal) => {
    const answer = await post("/api/sentences", { text: state.submitted, lang }, signal);
    signal.throwIfAborted();
    const parts = answer.sentences.map(({ text, paragraph }) => ({ text, paragraph }));
    const { true: old, false: swaps = [] } = Object.groupBy(state.swaps, (s) => "sentence" in s);
    if (old) change({ versions: storyVersions(old, parts, lang), swaps });
    const owns = allSwaps().map(({ changes }) => changes.own);
    await restoreOwn(owns.filter(Boolean));
    const words = swaps.map(({ word }) => word);
    const { everywhere = [] } = await corrections.follow(
      parts,
      { lang, everywhere: words },
      signal,
    );
    const swapped = everywhere.flatMap((places, n) => places.map((at) => [`${at}`, words[n]]));
    return { ...answer, lang, swapped: new Map(swapped) };
  });
  want();
}

const allSwaps = () => [...corrections.all, ...state.swaps];
const throughout = (place) => {
  const word = reading.result?.swapped.get(`${place}`);
  return state.swaps.find((each) => each.word === word);
};
/** A word's own correction wins, even one that changes nothing. */
const swapAt = (place) => corrections.at(place) ?? throughout(place);

/** For each sentence. The server cuts its units to fit the corrections. */
function requests() {
  const { sentences = [], lang, swapped = new Map() } = reading.result ?? {};
  const own = corrections.versions[0].corrections.map(({ place }) => `${place}`);
  const places = [...new Set([...swapped.keys(), ...own])].sort();
  const bySentence = Map.groupBy(
    places.map((place) => place.split(",").map(Number)),
    ([number]) => number,
  );
  const corrected = (place) => {
    const { picture, own: id, word } = swapAt(place)?.changes ?? {};
    const [, start, end] = place;
    return picture || id || word ? [{ start, end, word, has_picture: Boolean(picture || id) }] : [];
  };
  return sentences.map(({ text, names }, number) => ({
    text,
    names,
    lang,
    corrections: (bySentence.get(number) ?? []).flatMap(corrected),
  }));
}

function want() {
  if (!reading.result) return;
  const names = allSwaps().map(({ changes }) => changes.picture);
  named.want(names.filter((name) => name && name !== "none"));
  strips.want(requests());
}

const record = (label) => desk.record(label, { versions: state.versions, swaps: state.swaps });

function remove(unwanted) {
  change({ swaps: state.swaps.filter((each) => !unwanted.includes(each)) });
  corrections.remove((each) => unwanted.includes(each));
}

export function forget(swap) {
  record(`forgetting “${swap.text ?? swap.word}”`);
  remove([swap]);
}

/** With no `changes`, it takes back what the unit shows. */
export function swap(unit, changes, isEverywhere) {
  const { key, place, sentence } = unit;
  record(`the change of “${key}”`);
  if (isEverywhere) return swapEverywhere(unit, changes);
  const own = corrections.at(place);
  const after = merged(swapAt(place)?.changes, changes) ?? (!own && throughout(place) && {});
  remove([own]);
  if (after) corrections.add({ place, text: `${key} (${sentence})`, changes: after });
  want();
}

/** Gives the unit's own picture, if it has one, to its word everywhere. */
export function spread(unit) {
  const { picture, own } = corrections.at(unit.place)?.changes ?? {};
  if (picture || own) swap(unit, { picture, own }, true);
}

/** Only a picture holds everywhere: whether a word is negated depends on its sentence. */
function swapEverywhere({ key, place }, changes) {
  const word = throughout(place)?.word ?? key;
  const isAlike = (each) =>
    each.key === key || reading.result.swapped.get(`${each.place}`) === word;
  const alike = changes ? units().filter(isAlike) : [];
  const own = alike.map((each) => corrections.at(each.place)).filter(Boolean);
  remove([...own, state.swaps.find((each) => each.word === word)]);
  for (const each of own.filter(({ changes: { negated } }) => negated !== undefined)) {
    corrections.add({ ...each, changes: { negated: each.changes.negated, ...changes } });
  }
  if (changes) change({ swaps: [...state.swaps, { word, changes }] });
  read();
}

function reviewedUnit(unit, number, sentence) {
  const place = unit.span && [number, ...unit.span];
  const swap = swapAt(place);
  const changes = swap?.changes ?? {};
  const chosen = ownPicture(changes.own) ?? named.get(changes.picture)?.picture;
  const isOwn = Boolean(chosen) || changes.picture === "none";
  return {
    ...unit,
    ...{ sentence, place, swap, changes, isOwn },
    picture: isOwn ? chosen : unit.picture,
    negated: changes.negated ?? unit.negated,
    isEverywhere: state.swaps.includes(swap),
    isChanged: isUsers(changes) && (isOwn || !(changes.own || changes.picture)),
    isLost: Boolean(changes.own || changes.picture) && !isOwn && !named.busy,
  };
}

/** The sentences that are ready, with their units as they are shown and as they are saved. */
export function reviewed() {
  return requests().flatMap((request, number) => {
    const sentence = reading.result.sentences[number];
    const key = `${number} ${request.lang} ${sentence.text}`;
    lastUnits.set(key, strips.get(request)?.units ?? lastUnits.get(key));
    const units = lastUnits.get(key)?.map((unit) => reviewedUnit(unit, number, sentence.text));
    return units ? [{ ...sentence, number, units }] : [];
  });
}

export const units = () => reviewed().flatMap((sentence) => sentence.units);

/** The user's swaps that no unit shows, as when their word has gone. */
export function unplaced(sentences) {
  const shown = new Set(sentences.flatMap((sentence) => sentence.units.map(({ swap }) => swap)));
  const words = new Set(reading.result.swapped.values());
  const isUnshown = (each) => !(shown.has(each) || words.has(each.word));
  const found =
    strips.isWhole && !reading.busy ? allSwaps().filter(isUnshown) : corrections.unplaced;
  return found.filter(({ changes }) => isUsers(changes));
}
