// The words of a phrase, and where a word stands among them.

/** Text that is copied from a flash card may have tags. They are blanked, so that offsets hold. */
export const withoutTags = (text) =>
  text.replace(/<\/?[a-z][^<>]*>/gi, (tag) => " ".repeat(tag.length));

const folded = (text, lang) => text.normalize("NFKC").toLocaleLowerCase(lang);

/** "l'ancora" and "crane-operator" are two words each. A sign is none. */
export function wordsOf(phrase, lang) {
  return [
    ...new Intl.Segmenter(lang, { granularity: "word" }).segment(withoutTags(phrase)),
  ].flatMap(({ segment, index }) =>
    [...segment.matchAll(/[\p{L}\p{N}][^'’_:,;\s]*/gu)].map((found) => ({
      text: found[0],
      key: folded(found[0], lang),
      start: index + found.index,
      end: index + found.index + found[0].length,
    })),
  );
}

/** The first and last word of each place where `target` stands. */
export function occurrences(target, words, lang) {
  const wanted = wordsOf(target, lang);
  return words
    .map((_, first) => ({ first, last: first + wanted.length - 1 }))
    .filter(
      ({ first }) => wanted.length && wanted.every(({ key }, n) => words[first + n]?.key === key),
    );
}
