// Has the server make a file of the very symbols that are on the screen.

import { asFile, send } from "./api.js";
import { Attachments } from "./corrections.js";
import { nameOf } from "./desk.js";
import { fileName, save } from "./downloads.js";
import { corrections, desk, reading, reviewed, state } from "./story.js";

export const UNTITLED = "My story";

/** `deliver` is as for lib/downloads.js. */
export function download(format, deliver) {
  const attachments = new Attachments();
  const seen = reviewed().map(({ text, paragraph, units }) => ({
    text,
    paragraph,
    units: units.map((unit) => ({
      text: unit.text,
      word: unit.word,
      is_asked: Boolean(unit.changes.word),
      picture: attachments.refer(unit.picture, unit.changes) ?? null,
      chosen: unit.isOwn,
      found: unit.isOwn ? null : unit.sense,
      negated: unit.negated,
      marked: unit.changes.negated !== undefined,
    })),
  }));
  const title = format === "picsense" ? nameOf(state) : state.title.trim() || UNTITLED;
  const form = { format, title, lang: reading.result.lang, sentences: asFile(seen, "sentences") };
  if (format === "picsense") {
    const [{ versions }, { submitted: text, swaps }] = [corrections, state];
    form.document = attachments.describe({ text, versions, swaps, settings: desk.settings });
  }
  const request = () => send("/api/strips", { ...form, pictures: attachments.files });
  save(fileName(title, format), request, deliver);
}
