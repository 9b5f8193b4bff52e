// Version 0.2 kept a correction with the text of its entry or sentence. These give each a place in
// the list or story that was kept with it, or else in a version that has only that text.

import { occurrences, wordsOf } from "./words.js";

function versionsOf(corrections, parts) {
  const [present, gone] = [true, false].map((is) => corrections.filter(({ own }) => !own === is));
  return [
    { parts, corrections: present.map(({ correction }) => correction) },
    ...gone.map(({ own, correction }) => ({ parts: [own], corrections: [correction] })),
  ];
}

export function listVersions(corrections, entries) {
  const found = corrections.map(({ entry: { nth, ...cells }, changes }) => {
    const isIt = (entry) => Object.keys(cells).every((role) => entry[role] === cells[role]);
    const place = entries.indexOf(entries.filter(isIt)[nth]);
    const correction = { place: Math.max(place, 0), text: cells.word, changes };
    return { correction, own: place < 0 && cells };
  });
  return versionsOf(found, entries);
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
