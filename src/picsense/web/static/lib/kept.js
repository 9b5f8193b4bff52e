// What this browser keeps. Text is written at once, so that a reload cannot outrun it.

import { redraw } from "./dom.js";

export const keeping = { failed: false };

function fail() {
  if (keeping.failed) return;
  keeping.failed = true;
  redraw();
}

/** A browser may refuse to keep anything, or have no room. */
export function attempt(useStorage) {
  try {
    return useStorage();
  } catch {
    fail();
  }
}

export const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/** Each tab has its own, and a new tab begins with the latest. */
export function recall(name, defaults) {
  try {
    return { ...defaults, ...JSON.parse(sessionStorage[name] ?? localStorage[name] ?? "{}") };
  } catch {
    return { ...defaults };
  }
}

export function keep(name, value) {
  attempt(() => {
    const json = JSON.stringify(value);
    sessionStorage[name] = json;
    localStorage[name] = json;
  });
  redraw();
}

let database;

const settled = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function inStore(mode, use) {
  try {
    if (!database) {
      const opening = indexedDB.open("picsense");
      opening.onupgradeneeded = () => opening.result.createObjectStore("large");
      database = settled(opening);
    }
    const transaction = (await database).transaction("large", mode);
    transaction.onabort = fail;
    return await settled(use(transaction.objectStore("large")));
  } catch {
    fail();
  }
}

/** For files, and for whatever else is too large for the above. */
export const large = {
  get: (id) => inStore("readonly", (store) => store.get(id)),
  put: (id, value) => inStore("readwrite", (store) => store.put(value, id)),
  delete: (id) => inStore("readwrite", (store) => store.delete(id)),
  keys: () => inStore("readonly", (store) => store.getAllKeys()),
};

export const newId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");
/** Finds what `newId` made, in any text. */
export const IDS = /\d+-\d+-\d+/g;
