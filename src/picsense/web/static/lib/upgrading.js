// Version 0.2 kept one list and one story for each tab, and the latest of each for a new tab.
//
// It kept a correction with the text of its entry or sentence. Once the document has been read, each
// gets a place in it, or else in a version that has only that text.

import { attempt, keep } from "./kept.js";
import { shelf } from "./shelf.js";
import { occurrences, wordsOf } from "./words.js";

/** Makes documents of them. This tab's own is done last, and so is the one that it opens. */
export function shelveOldWork(kind) {
  attempt(() => {
    for (const storage of [localStorage, sessionStorage].filter((each) => each.getItem(kind))) {
      const { lang = "en", method = "" } = JSON.parse(storage.getItem("settings") ?? "{}");
      const old = JSON.parse(storage.getItem(kind));
      const state = { ...old, lang, isLangChosen: lang !== "en", method: old.swaps ? "" : method };
      if (old.swaps) state.swaps = old.swaps.map((swap) => asWritten(swap, old.submitted, lang));
      const id = idOf(JSON.stringify(state));
      if (!shelf.get(id)) shelf.put(id, { kind, state, modified: Date.now() });
      if (!shelf.get(id)) return; // There is no room, so it stays where it is.
      keep(`open ${kind}`, { id });
      storage.removeItem(kind);
    }
  });
}

/** The same work in several tabs becomes one document. */
const idOf = (text) => `old${[...text].reduce((sum, c) => (31 * sum + c.codePointAt(0)) >>> 0, 0)}`;

/** A swap that held everywhere named "T-shirt" as "t shirt". */
function asWritten(swap, text, lang) {
  const words = wordsOf(text, lang);
  const [found] = "sentence" in swap ? [] : occurrences(swap.word, words, lang);
  const written = found && text.slice(words[found.first].start, words[found.last].end);
  return { ...swap, word: written?.toLocaleLowerCase(lang) ?? swap.word };
}

function versionsOf(corrections, parts) {
  const [present, gone] = [true, false].map((is) => corrections.filter(({ own }) => !own === is));
  return [
    { parts, corrections: present.map(({ correction }) => correction) },
    ...gone.map(({ own, correction }) => ({ parts: [own], corrections: [correction] })),
  ];
}

export function listVersions(corrections, entries, parts) {
  const found = corrections.map(({ entry: { nth, ...cells }, changes }) => {
    const isIt = (entry) => Object.keys(cells).every((role) => entry[role] === cells[role]);
    const place = entries.indexOf(entries.filter(isIt)[nth]);
    const correction = { place: Math.max(place, 0), text: cells.word, changes };
    return { correction, own: place < 0 && cells };
  });
  return versionsOf(found, parts);
}

export function storyVersions(swaps, sentences, lang) {
  const found = swaps.map(({ word, sentence, repeat, nth, changes }) => {
    const number = sentences.indexOf(sentences.filter(({ text }) => text === sentence)[repeat]);
    const words = wordsOf(sentence, lang);
    const { first, last } = occurrences(word, words, lang)[nth] ?? {};
    // The server counts code points.
    const ends = [words[first]?.start, words[last]?.end];
    const span = ends.map((end = 0) => [...sentence.slice(0, end)].length);
    const correction = { place: [Math.max(number, 0), ...span], text: word, changes };
    return { correction, own: number < 0 && { text: sentence, paragraph: 0 } };
  });
  return versionsOf(found, sentences);
}
