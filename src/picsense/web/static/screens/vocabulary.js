// Vocabulary: a picture for each entry of a list, to review, correct and download.

import { addressOf } from "../lib/address.js";
import { h } from "../lib/dom.js";
import * as list from "../lib/list.js";
import { languageName, settings } from "../lib/settings.js";
import { counted, number } from "../lib/wording.js";
import { cardView } from "../parts/card.js";
import {
  button,
  checkbox,
  failure,
  form,
  hint,
  input,
  labelled,
  notice,
  select,
} from "../parts/controls.js";
import { credits } from "../parts/pictures.js";
import { lookupNotes, unplacedNotes } from "../parts/reviewing.js";
import { downloadButtons, writingForm } from "../parts/writing.js";

const { state, reading, cards, change } = list;

const FORMATS = {
  apkg: "Anki deck",
  html: "Printable board",
  obz: "Open Board (.obz)",
  obf: "Open Board (.obf)",
  xlsx: "Workbook",
  csv: "CSV",
};
const SHEETS = {
  match: "Match up",
  gaps: "Fill the gaps",
  flip: "Flip cards",
  schedule: "Schedule",
};
const FRONTS = [
  ["word", "The word"],
  ["picture", "The picture"],
  ["both", "Each, in two cards"],
];
const WRITING = {
  id: "vocabulary",
  label: "A vocabulary list",
  help: "One word a line, or cells from a spreadsheet. You can also drop a file here.",
  example: "the apple\nto swim\nmouse (computer)\nmouse (animal)\nbat (animal)",
  accept: ".txt,.csv,.tsv,.md,.xlsx,.xlsm,.xls,.ods,.obf,.obz",
  action: "Find pictures",
};

const openedFile = ({ name }) =>
  h(
    "div",
    { class: "drop filled" },
    h("b", {}, h("bdi", {}, name)),
    button("Type a list instead", () => change({ file: null, title: "", columns: "" })),
  );

/** The notes are the command line's, so its options are put in the page's terms. */
function howItWasRead({ notes, rows }) {
  const stated = notes.map((note) => note.match(/--columns (\S+)/)?.[1]).find(Boolean);
  const plain = (note) =>
    note
      .replace(/, reorder or change: --columns.*/, ", say below what each is.")
      .replace(": --lang", " at the top.");
  const languages = new Set(
    rows.map(({ entry }) => entry.lang).filter((lang) => lang && lang !== settings.lang),
  );
  const lines = notes.map(plain);
  if (languages.size)
    lines.push(
      `The list says that its words are in ${[...languages].map(languageName).join(", ")}.`,
    );
  return [lines, stated];
}

function readingNotes() {
  const [lines, stated] = reading.result ? howItWasRead(reading.result) : [[]];
  const asksColumns = stated || state.submitted?.columns || /--columns/.test(reading.error);
  const typed = (columns) => change({ columns });
  return (
    (lines.length > 0 || asksColumns) &&
    h(
      "div",
      { id: "list-notes", class: "notice plain" },
      lines.map((line) => h("p", {}, line)),
      asksColumns &&
        form(
          list.submit,
          { class: "field", key: "columns" },
          labelled(
            "The columns, in order: word, translation, phrase, means, hint, or - for none of these",
            input(state.columns, typed, { id: "columns", placeholder: stated }),
          ),
          h("button", {}, "Read again"),
        ),
    )
  );
}

function saving() {
  const isReady = cards.isWhole && !reading.busy;
  const field = (name, attributes) =>
    input(state[name], (value) => change({ [name]: value }), {
      id: name,
      maxlength: 200,
      ...attributes,
    });
  return h(
    "section",
    { class: "saving", key: "saving", "aria-label": "Download" },
    h(
      "div",
      { class: "options" },
      labelled("Name of the deck or board", field("title", { placeholder: list.defaultTitle() })),
      downloadButtons(list, FORMATS, isReady),
      downloadButtons(
        { download: (kind) => list.download("html", kind) },
        SHEETS,
        isReady,
        "Sheets",
      ),
    ),
    h(
      "details",
      {},
      h("summary", { class: "quiet" }, "Options for decks and boards"),
      h(
        "div",
        { class: "options below" },
        labelled(
          "A deck asks with",
          select(state.front, FRONTS, (front) => change({ front }), { id: "front" }),
        ),
        labelled("A board's rows × columns", field("grid", { placeholder: "automatic, or 4x6" })),
        checkbox("Colour a board by part of speech", state.colours, (colours) =>
          change({ colours }),
        ),
      ),
    ),
  );
}

function review() {
  const all = list.reviewed();
  // A card keeps its place while it is being corrected.
  for (const { row, notes } of all)
    row.isFirst = notes.length > 0 || Boolean(row.correction && row.isFirst);
  const shown = state.doubtfulFirst ? all.toSorted((a, b) => b.row.isFirst - a.row.isFirst) : all;
  const count = (test) => all.filter(test).length;
  const [doubtful, corrected] = [
    count(({ notes }) => notes.length),
    count(({ row }) => row.correction),
  ];
  const tally = [
    doubtful && `${number(doubtful)} to check`,
    corrected && `${number(corrected)} corrected`,
  ];
  return [
    saving(),
    list.isEdited() &&
      notice(
        "edited",
        "You have changed the list. The cards and downloads follow when you press Find pictures.",
      ),
    unplacedNotes(list.corrections.unplaced, list.forget, "entry"),
    lookupNotes(cards, all.length, list.rows().length, "words"),
    all.length > 0 &&
      h(
        "div",
        { class: "row lead", key: "title" },
        h(
          "h2",
          { id: "verdict", "aria-live": "polite" },
          `${number(count(({ picture }) => picture))} of ${counted(all.length, "word")} with a picture`,
          h(
            "span",
            { class: "quiet" },
            tally.filter(Boolean).map((each) => ` · ${each}`),
          ),
        ),
        checkbox("Doubtful cards first", state.doubtfulFirst, (doubtfulFirst) =>
          change({ doubtfulFirst }),
        ),
      ),
    h("ol", { id: "entries" }, shown.map(cardView)),
    credits(all.map(({ picture }) => picture)),
  ];
}

export default {
  title: "Vocabulary",
  hasMethod: true,
  address: () => addressOf("list", settings),
  open: list.read,
  refresh: () => (reading.result ? cards.refresh() : list.read()),
  isBusy: () => list.opening.busy || reading.busy || cards.busy,
  take: ([file]) => list.openFile(file),
  view: () => [
    writingForm(list, { ...WRITING, instead: state.file && openedFile(state.file) }),
    h(
      "div",
      { id: "review", class: state.submitted && "begun" },
      failure(list.opening.error),
      failure(reading.error),
      readingNotes(),
      reading.result && review(),
      !(state.submitted || reading.error) &&
        hint(
          "From a word list to flash cards or a board",
          "A hint in brackets, an example sentence or a translation tells picsense which meaning you want. You can change every picture.",
        ),
    ),
  ],
};
