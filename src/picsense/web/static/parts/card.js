// One entry of a list, as it will be in the deck.

import { isUsers } from "../lib/corrections.js";
import { h } from "../lib/dom.js";
import { correct, desk, requestOf, reviewed } from "../lib/list.js";
import { inLanguage } from "../lib/settings.js";
import { sentence } from "../lib/wording.js";
import { button } from "./controls.js";
import { onDroppedPicture, openPicker } from "./picker.js";
import { blank, captionOf, image, negatable } from "./pictures.js";

function pick(row) {
  openPicker(desk, () => {
    const { card, picture } = reviewed().find((each) => each.row === row) ?? { card: row.card };
    const { word, phrase, hint, means, translation, method } = requestOf(row);
    const sense = row.changes?.sense ?? card.named_sense;
    const meaning = sense && !means ? { sense } : means ? { means } : { translation };
    return {
      title: word,
      question: { word, phrase: phrase || hint, lang: card.lang, method, ...meaning },
      picture,
      sense: card.sense,
      hasMeanings: true,
      negated: row.changes?.negated ?? card.negated,
      isCorrected: Boolean(row.changes),
      correct: (changes) => correct(row, changes),
    };
  });
}

function marked(phrase, target) {
  const letters = [...phrase]; // The server counts code points.
  const [start, end] = target ?? [0, 0];
  const part = (from, to) => letters.slice(from, to).join("");
  return [part(0, start), end > start && h("b", {}, part(start, end)), part(end)];
}

function originOf({ changes, onBoard }, { chosen }) {
  if (changes) return isUsers(changes) ? "Corrected" : "As it was saved";
  return onBoard ? "As on the board" : chosen && "As the list says";
}

const lack = ({ entry: { stays, command } }) =>
  stays && !command ? "The board links to a picture that it does not hold" : "No picture";

export function cardView({ row, card, picture, notes, isWaiting }) {
  const { word, grammar, phrase, hint, translation, gloss, lang, choices } = card;
  const unused = Object.keys(row.entry.extras).filter((heading) => row.entry.extras[heading]);
  const origin = originOf(row, card);
  const choice = (each) =>
    button(image(each), () => correct(row, { picture: each.name }), {
      key: each.path,
      title: captionOf(each),
      "aria-label": `Use ${each.name}`,
      "aria-pressed": each.path === picture?.path,
    });
  return h(
    "li",
    {
      class: notes.length ? "card doubtful" : "card",
      key: `${row.place} ${row.entry.word}`,
      "aria-busy": isWaiting,
      ondrop: onDroppedPicture(() => pick(row)),
    },
    button(
      [
        negatable(picture ? image(picture, picture.name) : blank(lack(row)), card.negated),
        h("span", { class: "cue" }, "Change"),
      ],
      () => pick(row),
      {
        class: "bare face",
        title: picture && captionOf(picture),
        "aria-label": `Change the picture or meaning of ${word}`,
      },
    ),
    h(
      "div",
      { class: "text" },
      h("h3", inLanguage(lang), word, hint && h("span", { class: "quiet" }, ` (${hint})`)),
      grammar && h("p", { class: "quiet grammar", ...inLanguage(lang) }, grammar),
      translation && h("p", { dir: "auto" }, translation),
      phrase && h("p", { class: "example", ...inLanguage(lang) }, marked(phrase, card.target)),
      gloss && h("p", { class: "quiet", dir: "auto" }, gloss),
      origin && h("p", { class: "flag own" }, origin),
      notes.map((note) => h("p", { class: "flag" }, sentence(note))),
      row.entry.stays &&
        !(row.onBoard && !row.changes) &&
        h("p", { class: "flag" }, "An Open Board file keeps this button as it is"),
      unused.length > 0 &&
        h(
          "p",
          { class: "quiet unused" },
          `Kept, but not used to find the picture: ${unused.join(", ")}`,
        ),
    ),
    h(
      "div",
      { class: "strip", role: "group", "aria-label": `Pictures for ${word}` },
      choices.map(choice),
    ),
  );
}
