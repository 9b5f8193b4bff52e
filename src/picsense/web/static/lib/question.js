// A phrase, its marked word, and what the user says that word means. Rank and Search each have one.

import { addressOf, goTo } from "./address.js";
import { get } from "./api.js";
import { redraw } from "./dom.js";
import { Job } from "./job.js";
import { keep, recall } from "./kept.js";
import { settings } from "./settings.js";
import { occurrences, withoutTags, wordsOf } from "./words.js";

const TYPING_DELAY = 400;
const NO_MEANING = { sense: "", means: "", translation: "" };
// `word` is empty while the mark is only the model's choice.
const UNMARKED = { word: "", occurrence: 0, ...NO_MEANING };
const BLANK = { phrase: "", whole: "", ...UNMARKED }; // With `whole`, no word is marked.

export class Question {
  answer = new Job();
  showsSenses = false; // On a narrow screen.
  #guess = { word: "", occurrence: 0 }; // It stands while the next is made, if its word does.

  /** `rank(query, signal)` gives a ranking, or null while there is nothing to rank. */
  constructor(screen, rank, { canBeWhole = false } = {}) {
    Object.assign(this, { screen, rank, canBeWhole });
    this.state = recall(screen, BLANK);
  }

  get words() {
    return wordsOf(this.state.phrase, settings.lang);
  }

  get mark() {
    if (this.state.whole) return null;
    const { word, occurrence } = this.state.word ? this.state : this.#guess;
    const found = occurrences(word, this.words, settings.lang);
    return found[occurrence] ?? found.at(-1) ?? null;
  }

  /** The marked word and its place among its like; with no mark, the whole phrase. */
  target(mark = this.mark) {
    const { words, state } = this;
    if (!mark) return { word: state.word || withoutTags(state.phrase).trim(), occurrence: 0 };
    const word = withoutTags(state.phrase).slice(words[mark.first].start, words[mark.last].end);
    const places = occurrences(word, words, settings.lang);
    return { word, occurrence: places.filter(({ first }) => first < mark.first).length };
  }

  get address() {
    return addressOf(this.screen, { ...this.state, ...settings });
  }

  open(query) {
    const given = Object.entries(BLANK).map(([name, blank]) => [name, query[name] ?? blank]);
    this.state = { ...Object.fromEntries(given), occurrence: Number(query.occurrence) || 0 };
    this.state.phrase ||= this.state.word;
    keep(this.screen, this.state);
    this.ask();
  }

  type(phrase) {
    const stays = occurrences(
      this.state.word,
      wordsOf(phrase, settings.lang),
      settings.lang,
    ).length;
    this.change({ phrase, ...(stays ? {} : UNMARKED) }, "typing");
  }

  setMark(mark) {
    const target = this.target(mark);
    this.change({
      ...(target.word === this.target().word ? {} : NO_MEANING),
      ...target,
      whole: "",
    });
  }

  /** Or takes that back. */
  takeWhole() {
    this.change({ ...UNMARKED, whole: this.state.whole ? "" : "yes" });
  }

  /** One of `sense`, `means` and `translation`. It belongs to this word, so the mark now stays. */
  mean(meaning, how) {
    this.change({ ...this.target(), ...NO_MEANING, ...meaning }, how);
  }

  change(changes, how = "step") {
    Object.assign(this.state, changes);
    keep(this.screen, this.state);
    goTo(this.address, how);
    this.ask(how === "typing" ? TYPING_DELAY : 0);
  }

  async #askForGuess(signal) {
    const { words } = this;
    let mark = { first: 0, last: 0 };
    if (words.length > 1) {
      const phrase = withoutTags(this.state.phrase);
      const { span } = await get("/api/pictured", { phrase, lang: settings.lang }, signal);
      signal.throwIfAborted();
      // The server counts code points.
      const [from, to] = span.map((at) => [...phrase].slice(0, at).join("").length);
      const isInside = ({ start, end }) => start < to && from < end;
      mark = { first: words.findIndex(isInside), last: words.findLastIndex(isInside) };
    }
    this.#guess = this.target(words[mark.first] ? mark : null);
    redraw();
  }

  ask(delay) {
    if (!this.state.phrase.trim()) return this.answer.clear();
    return this.answer.run(async (signal) => {
      const { whole, word: marked, ...others } = this.state;
      if (!(whole || marked)) await this.#askForGuess(signal);
      const phrase = whole ? "" : withoutTags(others.phrase);
      const query = { ...others, phrase, ...this.target(), ...settings };
      const { word, lang } = query;
      const [ranking, { senses }] = await Promise.all([
        this.rank(query, signal),
        whole ? {} : get("/api/senses", { word, phrase, lang }, signal),
      ]);
      return ranking && { query, ranking, senses };
    }, delay);
  }
}
