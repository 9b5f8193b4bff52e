// Search: the served pictures that show a word as a phrase means it.

import { keep, recall } from "../lib/kept.js";
import { Question } from "../lib/question.js";
import { PAGE, search } from "../lib/searching.js";
import { revision } from "../lib/server.js";
import { answerLayout, phraseForm, ranked } from "../parts/asking.js";
import { hint, source, waiting } from "../parts/controls.js";

const question = new Question("search", best);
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

export default {
  title: "Search",
  audience: "Photo owners",
  purpose: "find pictures by what they show",
  hasMethod: true,
  address: () => question.address,
  open: (query) => question.open(query),
  refresh: () => question.ask(),
  isBusy: () => question.answer.busy,
  view() {
    const { result, error, busy } = question.answer;
    return [
      phraseForm(question, "Search"),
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
  },
};
