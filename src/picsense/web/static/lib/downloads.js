import { redraw } from "./dom.js";

/** Each download runs to its end, whatever the user does next. */
export const downloads = { running: [], errors: new Map() };

function offer(file, name) {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** `deliver(file, name)` does something else with it than to download it. */
export async function save(name, request, deliver = offer) {
  downloads.running.push(name);
  downloads.errors.delete(name);
  redraw();
  try {
    await deliver(await (await request()).blob(), name);
  } catch (error) {
    downloads.errors.set(name, error.message);
  }
  downloads.running.splice(downloads.running.indexOf(name), 1);
  redraw();
}

export const fileName = (title, suffix) =>
  `${title.replace(/[\\/:*?"<>|]+/g, " ").trim()}.${suffix}`;
