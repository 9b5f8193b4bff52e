// The symbol sets that the user has chosen, which go with every request. A document has its own.

import { keep, recall } from "./kept.js";

const KNOWN = ["mulberry", "arasaac"];
const forSearches = recall("symbol sets", { chosen: [] });
let desk;

/** Call with the desk of the screen that is shown, if it has one. */
export function takeSetsFrom(shown) {
  desk = shown;
}

/** With none chosen, the server uses those that it was started with. A file may name any. */
export const chosenSets = (state = desk?.state) =>
  (state?.symbolSets ?? forSearches.chosen).filter((name) => KNOWN.includes(name));

export function chooseSymbolSets(chosen) {
  if (desk) desk.choose({ symbolSets: chosen });
  else keep("symbol sets", Object.assign(forSearches, { chosen }));
}
