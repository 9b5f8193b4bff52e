// The symbol sets that the user has chosen, which go with every request.

import { keep, recall } from "./kept.js";

/** With none chosen, the server uses those that it was started with. */
export const symbolSets = recall("symbol sets", { chosen: [] });

export function chooseSymbolSets(chosen) {
  keep("symbol sets", Object.assign(symbolSets, { chosen }));
}
