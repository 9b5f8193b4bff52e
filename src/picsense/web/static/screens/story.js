// Story: a strip of symbols for each sentence. A click swaps one.

import { h } from "../lib/dom.js";
import { openFile, opening } from "../lib/opening.js";
import * as story from "../lib/story.js";
import { download, UNTITLED } from "../lib/story-output.js";
import { counted, inPageTerms } from "../lib/wording.js";
import { failure, hint, input, labelled, notice } from "../parts/controls.js";
import { documentBar } from "../parts/documents.js";
import { credits } from "../parts/pictures.js";
import { lookupNotes, lookupProgress, unplacedNotes } from "../parts/reviewing.js";
import { stripsView } from "../parts/strips.js";
import { outputButtons, writingForm } from "../parts/writing.js";

const { desk, state, reading, strips, named, change } = story;

const FORMATS = { html: "Printable page", xlsx: "Workbook", csv: "CSV" };
const FILES = ".picsense,.txt,.md,.csv,.tsv,.xlsx,.xls,.ods";
const WRITING = {
  id: "story",
  label: "A short story",
  help: "Short, plain sentences work best. You can also drop a file here.",
  example:
    "I wash my hands.\nThen I eat an orange and drink some milk.\nAfter lunch we read a book.",
  action: "Add symbols",
};

function review() {
  const sentences = story.reviewed();
  const pictures = sentences
    .flatMap(({ units }) => units.map(({ picture }) => picture))
    .filter(Boolean);
  const isReady = strips.isWhole && named.isWhole && !reading.busy;
  const title = input(state.title, (text) => change({ title: text }), {
    id: "title",
    maxlength: 200,
    placeholder: UNTITLED,
  });
  return [
    reading.result.notes?.map((note) => notice(note, inPageTerms(note))),
    h(
      "section",
      { class: "saving options", key: "saving", "aria-label": "Print, save or download" },
      labelled("Title", title),
      outputButtons(download, FORMATS, isReady),
    ),
    state.text !== state.submitted &&
      notice(
        "edited",
        "You have changed the story. The symbols and downloads follow when you press Add symbols.",
      ),
    unplacedNotes(story.unplaced(sentences), story.forget, "word"),
    lookupNotes(strips),
    lookupProgress(strips, sentences.length, reading.result.sentences.length, "sentences"),
    !strips.error && failure(named.error),
    sentences.length > 0 &&
      h(
        "h2",
        { id: "verdict", class: "lead", "aria-live": "polite" },
        `${counted(sentences.length, "sentence")}, ${counted(pictures.length, "symbol")}`,
        h("span", { class: "quiet" }, " · Click a word to change its symbol"),
      ),
    stripsView(sentences),
    credits(pictures),
  ];
}

export default {
  title: "Story",
  audience: "Therapists and parents",
  purpose: "symbols above the words of a story",
  desk,
  address: () => "#story",
  open: story.read,
  refresh: () => (reading.result ? [strips.refresh(), named.refresh()] : story.read()),
  isBusy: () => opening.busy || reading.busy || strips.busy || named.busy,
  take: ([file]) => openFile(file, "story"),
  view: () => [
    documentBar(desk, FILES),
    writingForm(story, WRITING),
    h(
      "div",
      { id: "review", class: state.submitted && "begun" },
      failure(reading.error),
      reading.result && review(),
      !(state.submitted || reading.error) &&
        hint(
          "A strip of symbols for each sentence",
          "The sentence decides which symbol a word gets. You can swap each one, or use a photo of your own.",
        ),
    ),
  ],
};
