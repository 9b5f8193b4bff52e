// A story's sentences as strips. They are one stop of the Tab key, and the arrows lead to a word.

import { h, redraw } from "../lib/dom.js";
import { inLanguage } from "../lib/settings.js";
import * as story from "../lib/story.js";
import { button } from "./controls.js";
import { onDroppedPicture, openPicker } from "./picker.js";
import { blank, captionOf, image, negatable } from "./pictures.js";

let visited = ""; // The place of the word that last had the focus.

function pick(picked) {
  const { lang, method } = story.desk.settings;
  openPicker(story.desk, () => {
    const unit = story.units().find(({ place }) => `${place}` === `${picked.place}`) ?? picked;
    const word = picked.word || picked.key;
    return {
      title: picked.is_name ? picked.key : word,
      question: { word, phrase: unit.sentence, lang, method },
      picture: unit.picture,
      choices: picked.choices,
      isCorrected: Boolean(unit.swap),
      negated: unit.negated,
      everywhere: {
        word: unit.key,
        isShown: unit.isEverywhere,
        isLikely: unit.isEverywhere || (unit.is_name && !unit.swap),
        spread: () => story.spread(unit),
      },
      correct: (changes, isEverywhere) => story.swap(unit, changes, isEverywhere),
    };
  });
}

const lossOf = ({ picture }) =>
  picture ? `${picture} is not in the folder` : "This browser no longer has your picture";

function unitView(unit, isStop) {
  const { text, picture, negated, isChanged, isLost, place } = unit;
  const content = [
    negatable(picture ? image(picture, picture.name) : blank(), negated),
    h("span", { class: "word" }, text),
    isChanged && h("span", { class: "flag own", lang: "en" }, "Changed"),
    isLost && h("span", { class: "flag", lang: "en" }, lossOf(unit.changes)),
  ];
  const shown = `${picture ? captionOf(picture) : "none"}${negated ? ", crossed out" : ""}`;
  const onfocus = () => {
    visited = `${place}`;
    redraw();
  };
  return h(
    "li",
    {},
    button(content, () => pick(unit), {
      class: picture || negated ? "unit" : "unit empty",
      title: picture && captionOf(picture),
      "aria-label": `Change the symbol for ${text} (now ${shown})`,
      tabindex: isStop ? 0 : -1,
      disabled: !place,
      onfocus,
      ondrop: place && onDroppedPicture(() => pick(unit)),
    }),
  );
}

function move(event) {
  const { key, target, currentTarget } = event;
  const wordsIn = (element) => [...(element?.querySelectorAll(".unit:enabled") ?? [])];
  const [all, sentence] = [wordsIn(currentTarget), target.closest(".sentence")];
  const forwards = target.matches(":dir(rtl)") ? -1 : 1;
  const next = {
    ArrowRight: all[all.indexOf(target) + forwards],
    ArrowLeft: all[all.indexOf(target) - forwards],
    ArrowDown: wordsIn(sentence.nextElementSibling)[0],
    ArrowUp: wordsIn(sentence.previousElementSibling)[0],
    Home: all[0],
    End: all.at(-1),
  }[key];
  if (!next || event.altKey) return;
  event.preventDefault();
  next.focus();
}

export function stripsView(sentences) {
  const units = sentences.flatMap((sentence) => sentence.units).filter(({ place }) => place);
  const stop = units.find(({ place }) => `${place}` === visited) ?? units[0];
  const language = inLanguage(story.desk.settings.lang);
  return h(
    "div",
    { id: "strips", role: "group", "aria-label": "Words: use the arrow keys", onkeydown: move },
    sentences.map(({ text, number, units: own }) =>
      h(
        "ol",
        { class: "sentence", key: `${number} ${text}`, ...language },
        own.map((unit) => unitView(unit, unit === stop)),
      ),
    ),
  );
}
