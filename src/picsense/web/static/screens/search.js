// Search: the served pictures that show a word as a phrase means it, a whole query, or the like of
// another picture.

import { addressOf } from "../lib/address.js";
import { h } from "../lib/dom.js";
import * as likeness from "../lib/example.js";
import { keep, recall } from "../lib/kept.js";
import { addOwn, ownPicture, preview } from "../lib/own.js";
import { Question } from "../lib/question.js";
import { PAGE, search } from "../lib/searching.js";
import { revision } from "../lib/server.js";
import { answerLayout, phraseForm } from "../parts/asking.js";
import {
  button,
  fileButton,
  hint,
  ownFailure,
  PICTURE_FILES,
  source,
  waiting,
} from "../parts/controls.js";
import { image } from "../parts/pictures.js";
import { ranked } from "../parts/ranking.js";

const { example, similar, hasExample } = likeness;
const question = new Question("search", best, { canBeWhole: true });
const shown = { ...recall("shown", { query: "", count: PAGE }), revision: "" };

async function best(query, signal) {
  const [asked, now] = [JSON.stringify(query), revision()];
  if (asked !== shown.query) Object.assign(shown, { query: asked, count: PAGE, revision: "" });
  const earlier = question.answer.result?.ranking;
  const goesOn =
    shown.revision === now && !earlier?.indexing && earlier?.pictures.length < shown.count;
  const ranking = await search(query, shown.count, signal, goesOn ? earlier : undefined);
  shown.revision = now;
  return ranking;
}

function more() {
  shown.count += PAGE;
  keep("shown", shown);
  question.ask();
}

const address = () =>
  hasExample() ? addressOf("search", { like: example.like, own: example.own }) : question.address;

function open(query) {
  likeness.setExample(query);
  if (!hasExample()) question.open(query);
}

async function take([file]) {
  try {
    const own = await addOwn(file);
    preview(own);
    location.assign(addressOf("search", { own }));
  } catch (error) {
    await (hasExample() ? similar : question.answer).run(async () => {
      throw new Error(`${file.name}: ${error.message}.`);
    });
  }
}

const exampleButton = (label) => fileButton(label, take, { id: "example", accept: PICTURE_FILES });

function byExample() {
  const { result, error, busy } = similar;
  const own = ownPicture(example.own);
  const options = {
    more: likeness.canShowMore() && likeness.showMore,
    legend: "By how they look.",
  };
  return [
    h(
      "div",
      { id: "like", class: "drop filled" },
      h(
        "div",
        { class: "chips" },
        own && image(own),
        h("b", {}, "Pictures like ", h("bdi", {}, own?.name ?? example.like)),
      ),
      h(
        "div",
        { class: "chips" },
        exampleButton("Another picture"),
        button("Search with words", () => location.assign(question.address)),
      ),
    ),
    h(
      "section",
      { id: "results", "aria-label": "Pictures", "aria-busy": busy },
      !busy && ownFailure(error),
      result && ranked(result, options),
    ),
  ];
}

function byWords() {
  const { result, error, busy } = question.answer;
  return [
    phraseForm(question, "Search"),
    h("p", { class: "by-example", key: "example" }, exampleButton("Or give an example picture")),
    answerLayout(
      question,
      result && ranked(result.ranking, { more }),
      busy && !result && waiting(),
      !(result || error || busy) &&
        hint(
          `Search the ${source()} by meaning`,
          "“A bat flew out of the cave” and “a baseball bat” find different pictures.",
        ),
    ),
  ];
}

export default {
  title: "Search",
  audience: "Photo owners",
  purpose: "find pictures by what they show",
  hasMethod: true,
  address,
  open,
  take,
  refresh: () => (hasExample() ? likeness.findSimilar() : question.ask()),
  isBusy: () => question.answer.busy || similar.busy,
  view: () => (hasExample() ? byExample() : byWords()),
};
