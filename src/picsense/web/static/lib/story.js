// The Story screen's state: the text, its sentences, their symbols, and the user's swaps.

import { asFile, post, send } from "./api.js";
import { Attachments } from "./corrections.js";
import { fileName, save } from "./downloads.js";
import { Job } from "./job.js";
import { keep, recall } from "./kept.js";
import { Lookups } from "./lookups.js";
import { ownPicture, removeOwn, restoreOwn } from "./own.js";
import { Corrections } from "./placing.js";
import { settings } from "./settings.js";
import { storyVersions } from "./upgrading.js";
import { wordsOf } from "./words.js";

const BLANK = {
  text: "",
  submitted: "",
  versions: [], // With the swaps of single words, as lib/placing.js keeps them.
  swaps: [], // { word, changes }: those that hold wherever their word stands.
  title: "",
};

export const state = recall("story", structuredClone(BLANK));
/** Its result has the `sentences`, each with its `text`, `paragraph` and `names`; and `lang`. */
export const reading = new Job();
export const opening = new Job();
const corrections = new Corrections({ state, change }, "/api/placed/words");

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

export function change(changes) {
  keep("story", Object.assign(state, changes));
}

export function submit() {
  opening.clear();
  change({ submitted: state.text });
  return read();
}

export function openFile(file) {
  return opening.run(async (signal) => {
    const { text } = await (await send("/api/text", { file, lang: settings.lang }, signal)).json();
    change({ text, title: file.name.replace(/\.[^.]*$/, "") });
    submit();
  });
}

export async function read() {
  if (!state.submitted) return;
  const { lang } = settings;
  await reading.run(async (signal) => {
    const { sentences } = await post("/api/sentences", { text: state.submitted, lang }, signal);
    const parts = sentences.map(({ text, paragraph }) => ({ text, paragraph }));
    const { true: old, false: swaps = [] } = Object.groupBy(state.swaps, (s) => "sentence" in s);
    if (old) change({ versions: storyVersions(old, parts, lang), swaps });
    await restoreOwn(
      allSwaps()
        .map(({ changes }) => changes.own)
        .filter(Boolean),
    );
    await corrections.follow(parts, { lang }, signal);
    return { sentences, lang };
  });
  if (!reading.result) return;
  strips.want(reading.result.sentences.map(requestOf));
  wantNamed();
}

const requestOf = ({ text, names }) => ({ text, names, lang: reading.result.lang });
const keyOf = (text) =>
  wordsOf(text, settings.lang)
    .map(({ key }) => key)
    .join(" ");
const allSwaps = () => [...corrections.all, ...state.swaps];

function wantNamed() {
  const names = allSwaps().map(({ changes }) => changes.picture);
  named.want(names.filter((name) => name && name !== "none"));
}

export function forget(swap) {
  removeOwn(swap.changes.own);
  state.swaps = state.swaps.filter((each) => each !== swap);
  corrections.remove((each) => each === swap);
}

/** With no `changes`, it takes back the swap that the unit shows. */
export function swap(unit, changes, isEverywhere) {
  const { key, place } = unit;
  const alike = units().filter((each) => each.key === key);
  const replaced = isEverywhere
    ? [...alike.map((each) => corrections.at(each.place)), everywhere(key)]
    : [corrections.at(place) ?? (!changes && everywhere(key))];
  for (const each of replaced.filter(Boolean)) forget(each);
  if (changes && isEverywhere) change({ swaps: [...state.swaps, { word: key, changes }] });
  else if (changes) corrections.add({ place, text: `${key} (${unit.sentence})`, changes });
  wantNamed();
}

const everywhere = (key) => state.swaps.find(({ word }) => word === key);

function reviewedUnit(unit, number, sentence) {
  const place = unit.span && [number, ...unit.span];
  const key = keyOf(unit.text);
  const swap = corrections.at(place) ?? everywhere(key);
  const changes = swap?.changes;
  const chosen = ownPicture(changes?.own) ?? named.get(changes?.picture)?.picture;
  const isOwn = Boolean(chosen) || changes?.picture === "none";
  const isLost = changes && !isOwn && !named.busy;
  const picture = isOwn ? chosen : unit.picture;
  return { ...unit, sentence, place, key, swap, changes, isOwn, isLost, picture };
}

/** The sentences that are ready, with their units as they are shown and as they are saved. */
export function reviewed() {
  return (reading.result?.sentences ?? []).flatMap((sentence, number) => {
    const found = strips.get(requestOf(sentence))?.units;
    const units = found?.map((unit) => reviewedUnit(unit, number, sentence.text));
    return units ? [{ ...sentence, number, units }] : [];
  });
}

export const units = () => reviewed().flatMap((sentence) => sentence.units);

/** The swaps that no unit shows, as when their word has become part of a longer unit. */
export function unplaced(sentences) {
  if (!strips.isWhole) return corrections.unplaced;
  const shown = sentences.flatMap((sentence) => sentence.units);
  const [swaps, keys] = ["swap", "key"].map((name) => new Set(shown.map((unit) => unit[name])));
  return allSwaps().filter((each) => !(swaps.has(each) || keys.has(each.word)));
}

export const UNTITLED = "My story";

export function download(format) {
  const attachments = new Attachments();
  const seen = reviewed().map(({ text, paragraph, units }) => ({
    text,
    paragraph,
    units: units.map((unit) => ({
      text: unit.text,
      word: unit.word,
      picture: attachments.refer(unit.picture, unit.changes) ?? null,
      chosen: unit.isOwn,
      found: unit.isOwn ? null : unit.sense,
    })),
  }));
  const title = state.title.trim() || UNTITLED;
  const form = { format, title, lang: reading.result.lang, sentences: asFile(seen, "sentences") };
  save(fileName(title, format), () =>
    send("/api/strips", { ...form, pictures: attachments.files }),
  );
}

export function startOver() {
  for (const { changes } of allSwaps()) removeOwn(changes.own);
  corrections.remove(() => true);
  change(structuredClone(BLANK));
  reading.clear();
  strips.want([]);
  named.want([]);
}
