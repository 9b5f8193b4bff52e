// Story: a strip of symbols for each sentence. A click swaps one.

import { addressOf } from "../lib/address.js";
import { h } from "../lib/dom.js";
import { inLanguage, settings } from "../lib/settings.js";
import * as story from "../lib/story.js";
import { counted } from "../lib/wording.js";
import { button, failure, hint, input, labelled, notice } from "../parts/controls.js";
import { openPicker } from "../parts/picker.js";
import { blank, credits, image } from "../parts/pictures.js";
import { lookupNotes, unplacedNotes } from "../parts/reviewing.js";
import { downloadButtons, writingForm } from "../parts/writing.js";

const { state, reading, strips, named, change } = story;

const FORMATS = { html: "Printable page", xlsx: "Workbook", csv: "CSV" };
const WRITING = {
  id: "story",
  label: "A short story",
  help: "Short, plain sentences work best. You can also drop a text file here.",
  example:
    "I wash my hands.\nThen I eat an orange and drink some milk.\nAfter lunch we read a book.",
  accept: ".txt,.md",
  action: "Add symbols",
};

function pick(unit) {
  const { key, sentence, picture, changes } = unit;
  const repeats = story.units().filter((each) => each.key === key).length;
  const word = unit.word || key;
  openPicker(() => ({
    title: word,
    question: { word, phrase: sentence, lang: reading.result.lang },
    picture,
    choices: unit.choices,
    isCorrected: Boolean(changes),
    repeats,
    correct: (changed, isEverywhere) => story.swap(unit, changed, isEverywhere),
  }));
}

function unitView(unit) {
  const { text, picture, isOwn, isLost, place } = unit;
  const content = [
    picture ? image(picture, picture.name) : blank(),
    h("span", { class: "word" }, text),
    isOwn && h("span", { class: "flag own", lang: "en" }, "Changed"),
    isLost && h("span", { class: "flag", lang: "en" }, "Your picture has gone"),
  ];
  const about = {
    title: picture?.name,
    "aria-label": `Change the symbol for ${text}`,
    disabled: !place,
  };
  return h(
    "li",
    {},
    button(content, () => pick(unit), { class: picture ? "unit" : "unit empty", ...about }),
  );
}

function review() {
  const sentences = story.reviewed();
  const pictures = sentences
    .flatMap(({ units }) => units.map(({ picture }) => picture))
    .filter(Boolean);
  const isReady = strips.isWhole && named.isWhole && !reading.busy;
  const title = input(state.title, (text) => change({ title: text }), {
    id: "title",
    maxlength: 200,
    placeholder: story.UNTITLED,
  });
  return [
    h(
      "section",
      { class: "saving options", key: "saving", "aria-label": "Download" },
      labelled("Title", title),
      downloadButtons(story, FORMATS, isReady),
    ),
    state.text !== state.submitted &&
      notice(
        "edited",
        "You have changed the story. The symbols and downloads follow when you press Add symbols.",
      ),
    unplacedNotes(story.unplaced(sentences), story.forget, "word"),
    lookupNotes(strips, sentences.length, reading.result.sentences.length, "sentences"),
    !strips.error && failure(named.error),
    sentences.length > 0 &&
      h(
        "h2",
        { id: "verdict", class: "lead", "aria-live": "polite" },
        `${counted(sentences.length, "sentence")}, ${counted(pictures.length, "symbol")}`,
        h("span", { class: "quiet" }, " · Click a word to change its symbol"),
      ),
    sentences.map(({ text, number, units }) =>
      h(
        "ol",
        { class: "sentence", key: `${number} ${text}`, ...inLanguage(reading.result.lang) },
        units.map(unitView),
      ),
    ),
    credits(pictures),
  ];
}

export default {
  title: "Story",
  address: () => addressOf("story", { lang: settings.lang }),
  open: story.read,
  refresh: () => (reading.result ? [strips.refresh(), named.refresh()] : story.read()),
  isBusy: () => reading.busy || strips.busy || named.busy,
  take: ([file]) => story.openFile(file),
  view: () => [
    writingForm(story, WRITING),
    h(
      "div",
      { id: "review", class: state.submitted && "begun" },
      failure(story.opening.error),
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
