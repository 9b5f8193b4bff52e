// Frees the browser of what the user has deleted. Nothing else removes a picture or a file, since
// another document, another tab or Undo may still need it.

import { attempt, IDS, large } from "./kept.js";
import { shelf } from "./shelf.js";

const DAY = 24 * 60 * 60 * 1000;
export const DAYS_IN_THE_BIN = 30;
const DAYS_UNUSED = 7;
const MARKS = "unused"; // By id, since when no tab has been seen to use it.

const idsIn = (values) => new Set(JSON.stringify(values).match(IDS));

/** By any document, by this tab, or by the latest Rank. */
function used() {
  const { [MARKS]: marks, ...shared } = localStorage;
  return idsIn([Object.values(shared), Object.values(sessionStorage)]);
}

/** With those of their pictures that nothing else has. */
export function deleteForGood(documents) {
  for (const { id } of documents) shelf.remove(id);
  for (const id of idsIn(documents).difference(used())) large.delete(id);
}

async function sweep() {
  const now = Date.now();
  deleteForGood(shelf.all().filter(({ deleted }) => now - deleted > DAYS_IN_THE_BIN * DAY));
  const stored = idsIn((await large.keys()) ?? []);
  attempt(() => {
    const before = JSON.parse(localStorage[MARKS] ?? "{}");
    const marks = [...stored.difference(used())].map((id) => [id, before[id] ?? now]);
    for (const [id, since] of marks) if (now - since > DAYS_UNUSED * DAY) large.delete(id);
    localStorage[MARKS] = JSON.stringify(Object.fromEntries(marks));
  });
}

/** Every tab does so, and thereby takes the mark off what only it uses. */
export function keepSweeping() {
  sweep();
  setInterval(sweep, DAY / 24);
}
