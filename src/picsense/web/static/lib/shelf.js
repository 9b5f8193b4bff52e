// The lists and stories that this browser holds, for all its tabs. Each is written at once, so that
// a reload cannot outrun it. One has its `kind`, its `state`, and when it was `modified` or `deleted`.

import { attempt } from "./kept.js";

const PREFIX = "document ";

export const shelf = {
  get: (id) => attempt(() => JSON.parse(localStorage.getItem(PREFIX + id))),

  put: (id, kept) => attempt(() => localStorage.setItem(PREFIX + id, JSON.stringify(kept))),

  remove: (id) => attempt(() => localStorage.removeItem(PREFIX + id)),

  /** Each with its `id`, the latest first. */
  all() {
    const keys = attempt(() => Object.keys(localStorage)) ?? [];
    return keys
      .filter((key) => key.startsWith(PREFIX))
      .map((key) => key.slice(PREFIX.length))
      .map((id) => ({ id, ...shelf.get(id) }))
      .sort((one, other) => other.modified - one.modified);
  },

  setDeleted(id, isDeleted) {
    const kept = shelf.get(id);
    if (kept) shelf.put(id, { ...kept, deleted: isDeleted ? Date.now() : undefined });
  },
};
