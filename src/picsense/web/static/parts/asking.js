// How a Question looks: the phrase with its mark, the word's meanings, and the ranked pictures.

import { afterDrawing, h, redraw } from "../lib/dom.js";
import { inLanguage, languageName } from "../lib/settings.js";
import { button, form, input, labelled, ownFailure, submit } from "./controls.js";
import { senseList } from "./senses.js";

export function phraseForm(question, action, submitted = () => {}) {
  const typed = (phrase) => question.type(phrase);
  const ask = () => {
    question.change({});
    submitted();
  };
  return form(
    ask,
    { key: question.screen },
    h("label", { class: "prompt", for: "phrase" }, "A phrase, a sentence or just a word"),
    h(
      "div",
      { class: "field" },
      input(question.state.phrase, typed, {
        id: "phrase",
        placeholder: "baseball bat",
        required: true,
        ...inLanguage(),
      }),
      submit(action),
    ),
    wordChips(question),
  );
}

function wordChips(question) {
  const { words, mark } = question;
  const chip = ({ text }, place) => {
    const onclick = (event) => {
      const from = event.shiftKey && mark ? mark.first : place;
      question.setMark({ first: Math.min(from, place), last: Math.max(from, place) });
    };
    return button(text, onclick, { "aria-pressed": place >= mark?.first && place <= mark?.last });
  };
  const whole = () => question.takeWhole();
  const extend = () => question.setMark({ ...mark, last: mark.last + 1 });
  return (
    words.length > 1 &&
    h(
      "div",
      { id: "target", class: "chips", role: "group", "aria-labelledby": "target-label" },
      h("span", { id: "target-label", class: "quiet" }, "Which word should the picture show?"),
      h("span", { id: "words", class: "chips", ...inLanguage() }, words.map(chip)),
      mark?.last < words.length - 1 && button("+ next word", extend, { class: "link" }),
      question.canBeWhole &&
        button("All of it", whole, { id: "whole", "aria-pressed": Boolean(question.state.whole) }),
    )
  );
}

/** `results` stands beside the meanings, or on a narrow screen below them. */
export function answerLayout(question, ...results) {
  const { busy, error, result } = question.answer;
  return h(
    "div",
    { class: "answer", key: "answer" },
    !question.state.whole && (result || (error && question.state.word)) && meanings(question),
    h(
      "section",
      { id: "results", "aria-label": "Pictures", "aria-busy": busy },
      !busy && ownFailure(error),
      results,
    ),
  );
}

function meanings(question) {
  const { ranking, senses = [], query } = question.answer.result ?? {};
  const { sense, means, translation } = question.state;
  const toggle = () => {
    question.showsSenses = !question.showsSenses;
    redraw();
  };
  // On a phone the list folds away, so that the new pictures are in view.
  const fold = () => {
    question.showsSenses = false;
    afterDrawing("meaning-toggle", (element) => {
      if (!element.checkVisibility()) return;
      element.focus({ preventScroll: true });
      element.closest("aside").scrollIntoView();
    });
  };
  const choose = (id) => {
    question.mean({ sense: id });
    fold();
  };
  const field = (label, name, value, placeholder) =>
    form(
      fold,
      { key: name },
      labelled(
        label,
        input(value, (text) => question.mean({ [name]: text }, "typing"), {
          id: name,
          placeholder,
        }),
      ),
    );
  return h(
    "aside",
    {
      id: "meaning",
      class: question.showsSenses ? "unfolded" : null,
      "aria-labelledby": "meaning-title",
    },
    h(
      "div",
      { class: "row" },
      h(
        "h2",
        { id: "meaning-title" },
        "Meaning of ",
        h("bdi", {}, `“${(query ?? question.target()).word}”`),
      ),
      button(question.showsSenses ? "Done" : "Change", toggle, {
        id: "meaning-toggle",
        "aria-expanded": question.showsSenses,
      }),
    ),
    ranking?.sense && h("p", { class: "folded", key: "taken" }, ranking.sense.gloss),
    h(
      "div",
      { class: "folding", key: "folding" },
      ranking && h("p", { class: "quiet" }, noteOnMeaning(ranking, senses, query)),
      !ranking && sense && button("Let picsense choose the meaning", () => choose("")),
      senseList(senses, ranking?.sense, Boolean(query?.sense), choose),
      field("Or say what you mean", "means", means, "in your own words"),
      field("Or give a translation", "translation", translation, "the word in another language"),
    ),
  );
}

function noteOnMeaning(ranking, senses, { sense, means, lang }) {
  if (means.trim()) return "Your own words decide.";
  if (sense) return "Click your choice again to let picsense choose.";
  if (ranking.sense) return "Not what you meant? Click another.";
  if (!senses.length)
    return `The ${languageName(lang)} dictionary lacks this word, so the phrase alone decided.`;
  return "None of these was used. Click one to use it.";
}
