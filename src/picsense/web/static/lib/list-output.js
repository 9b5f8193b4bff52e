// Has the server make a file of the very cards that are on the screen.

import { asFile, send } from "./api.js";
import { Attachments } from "./corrections.js";
import { fileName, save } from "./downloads.js";
import {
  change,
  corrections,
  defaultTitle,
  desk,
  naming,
  reading,
  reviewed,
  state,
} from "./list.js";

const WITH_A_GRID = ["html", "obf", "obz", "flip"];

function asReviewed({ row, card, notes }, attachments, format) {
  const isOnBoard = row.onBoard && row.held === row.onBoard;
  const ofButton = format === "picsense" ? null : { button: true }; // That holds the board itself.
  return {
    picture: isOnBoard ? ofButton : attachments.refer(card.picture, row.changes),
    chosen: card.chosen && !isOnBoard,
    lang: card.lang,
    sense: card.named_sense,
    means: card.means,
    found: card.sense,
    sense_probability: card.sense_probability,
    confidence: card.confidence,
    target: card.target,
    negated: card.negated,
    marked: card.marked,
    notes,
  };
}

/** `deliver` is as for lib/downloads.js. */
export function download(format, deliver) {
  const attachments = new Attachments();
  const seen = reviewed().map((each) => asReviewed(each, attachments, format));
  const { front, tags, colours, submitted } = state;
  const sheet = format === "html" ? state.sheet : "";
  // The list's first words would give away a sheet's answers.
  const title = state.title.trim() || (sheet ? "Vocabulary" : defaultTitle());
  if (format === "apkg") change({ named: naming() });
  const grid = WITH_A_GRID.includes(sheet || format) ? state.grid : "";
  const design = { format, title, front, tags, grid, colours, sheet };
  const form = { ...reading.result.form, ...design, cards: asFile(seen, "cards") };
  if (format === "picsense") {
    const settings = {
      ...desk.settings,
      columns: submitted.columns,
      grid: state.grid,
      sheet: state.sheet,
    };
    const { versions } = corrections;
    form.document = attachments.describe({ text: submitted.text, versions, settings });
  }
  const request = () => send("/api/deck", { ...form, pictures: attachments.files });
  save(fileName(`${title} ${sheet}`, format), request, deliver);
}
