// What a user changed about a card or a story's word: its `picture` (a name, or "none"), an `own`
// picture's id, a `sense`, what it `means`, or whether it is `negated`. docs/documents.md has the rest.

import { asFile } from "./api.js";
import { ownPicture, reducedFile } from "./own.js";

const isSet = (value) => value !== undefined && value !== "";

/** A new picture takes the old one's place, and all else stays. Null takes every change back. */
export function merged(before, changes) {
  if (!changes) return null;
  const { picture, own, found, ...others } = before ?? {};
  const asksAgain = found && !("negated" in changes); // It was found for the old meaning.
  const after = { ...(changes.picture || changes.own || asksAgain ? others : before), ...changes };
  return Object.values(after).some(isSet) ? after : null;
}

/** A picture that picsense found, and that came with a saved file, is no work of the user's. */
export const isUsers = ({ own, found, ...others }) =>
  Boolean(own && !found) || Object.values(others).some(isSet);

/** Collects the own pictures that a download needs, as it turns each picture into a reference. */
export class Attachments {
  files = [];
  #places = new Map();

  refer(picture, { own } = {}) {
    if (!ownPicture(own)) return picture && { path: picture.path, thumbnail: picture.thumbnail };
    if (!this.#places.has(own)) this.#places.set(own, this.files.push(reducedFile(own)) - 1);
    return { upload: this.#places.get(own) };
  }

  /** The document itself, for a `.picsense` file. It leaves out a picture that has been lost. */
  describe({ text, versions, swaps = [], settings }) {
    const pictures = {};
    const sent = ({ changes: { own, ...changes }, ...correction }) => {
      if (!ownPicture(own)) return { ...correction, changes };
      pictures[own] = this.refer(null, { own });
      return { ...correction, changes: { ...changes, own } };
    };
    const all = versions.map((each) => ({ ...each, corrections: each.corrections.map(sent) }));
    return asFile({ text, settings, versions: all, swaps: swaps.map(sent), pictures }, "document");
  }
}
