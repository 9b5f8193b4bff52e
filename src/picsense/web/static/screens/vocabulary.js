// Vocabulary: a picture for each entry of a list, to review, correct and download.

import { isUsers } from "../lib/corrections.js";
import { h } from "../lib/dom.js";
import * as list from "../lib/list.js";
import { download } from "../lib/list-output.js";
import { openFile, opening } from "../lib/opening.js";
import { languageName } from "../lib/settings.js";
import { counted, inPageTerms, number } from "../lib/wording.js";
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
import { documentBar } from "../parts/documents.js";
import { credits } from "../parts/pictures.js";
import { lookupNotes, lookupProgress, unplacedNotes } from "../parts/reviewing.js";
import { largerSetHint } from "../parts/symbols.js";
import { outputButtons, writingForm } from "../parts/writing.js";

const { desk, state, reading, cards, change } = list;

const FORMATS = {
  apkg: "Anki deck",
  html: "Printable board",
  obz: "Open Board (.obz)",
  obf: "Open Board (.obf)",
  xlsx: "Workbook",
  csv: "CSV",
};
const SHEETS = {
  "": "A board",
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
const FILES = ".picsense,.txt,.csv,.tsv,.md,.xlsx,.xlsm,.xls,.ods,.obf,.obz";
const WRITING = {
  id: "vocabulary",
  label: "A vocabulary list",
  help: "One word a line, or cells from a spreadsheet. You can also drop a file here.",
  example: "the apple\nto swim\nmouse (computer)\nmouse (animal)\nbat (animal)",
  action: "Find pictures",
};

const openedFile = ({ name }) =>
  h(
    "div",
    { class: "drop filled" },
    h("b", {}, h("bdi", {}, name)),
    button("Type a list instead", () => desk.open()),
  );

/** The notes, and the columns as they were guessed. */
function howItWasRead({ notes, rows }) {
  const stated = notes.map((note) => note.match(/--columns (\S+)/)?.[1]).find(Boolean);
  const lines = notes.map((note) =>
    inPageTerms(note.replace(/, reorder or change: --columns.*/, ", say below what each is.")),
  );
  const named = new Set(rows.map(({ entry }) => entry.lang).filter(Boolean));
  if (named.size > 1) {
    lines.push(`The list says that its words are in ${[...named].map(languageName).join(", ")}.`);
  }
  return [lines, stated];
}

function readingNotes() {
  const [lines, stated] = reading.result ? howItWasRead(reading.result) : [[]];
  const asksColumns =
    stated || state.submitted?.columns || reading.error.includes(inPageTerms("--columns"));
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
    { class: "saving", key: "saving", "aria-label": "Print, save or download" },
    h(
      "div",
      { class: "options" },
      labelled("Name of the deck or board", field("title", { placeholder: list.defaultTitle() })),
      labelled(
        "Print as",
        select(state.sheet, Object.entries(SHEETS), (sheet) => change({ sheet }), { id: "sheet" }),
      ),
      outputButtons(
        download,
        state.sheet ? { ...FORMATS, html: "Printable sheet" } : FORMATS,
        isReady,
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

/** Only this moves a card, and it is not called while the user may be pointing at one. */
function arrange(all, isSorted) {
  for (const { row, notes } of all) row.isFirst = isSorted && notes.length > 0;
  reading.result.isSorted = isSorted;
}

function review() {
  const all = list.reviewed();
  if (all.length && !("isSorted" in reading.result)) {
    arrange(all, state.doubtfulFirst && all.length === list.rows().length);
  }
  const shown = all.toSorted((a, b) => Boolean(b.row.isFirst) - Boolean(a.row.isFirst));
  const count = (test) => all.filter(test).length;
  const [doubtful, corrected] = [
    count(({ notes }) => notes.length),
    count(({ row }) => row.changes && isUsers(row.changes)),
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
    unplacedNotes(
      list.corrections.unplaced.filter(({ changes }) => isUsers(changes)),
      list.forget,
      "entry",
    ),
    lookupNotes(cards),
    lookupProgress(cards, all.length, list.rows().length, "words"),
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
        checkbox("Doubtful cards first", reading.result.isSorted, (doubtfulFirst) => {
          arrange(all, doubtfulFirst);
          change({ doubtfulFirst });
        }),
      ),
    !cards.busy &&
      largerSetHint(
        count(({ picture }) => !picture),
        all.length,
      ),
    h("ol", { id: "entries" }, shown.map(cardView)),
    credits(all.map(({ picture }) => picture)),
  ];
}

export default {
  title: "Vocabulary",
  audience: "Teachers and therapists",
  purpose: "flash cards, worksheets or a board from a word list",
  desk,
  hasMethod: true,
  address: () => "#list",
  open: list.read,
  refresh: () => (reading.result ? cards.refresh() : list.read()),
  isBusy: () => opening.busy || reading.busy || cards.busy,
  take: ([file]) => openFile(file, "list"),
  view: () => [
    documentBar(desk, FILES),
    writingForm(list, { ...WRITING, instead: state.file && openedFile(state.file) }),
    h(
      "div",
      { id: "review", class: state.submitted && "begun" },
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
