// The list or the story that this tab has open. Another tab may have it open too, and follows.

import { redraw } from "./dom.js";
import { keep, newId, recall, same } from "./kept.js";
import { server } from "./server.js";
import { offered, settings } from "./settings.js";
import { shelf } from "./shelf.js";
import { deleteForGood } from "./sweeping.js";
import { chosenSets } from "./symbols.js";
import { Steps } from "./undo.js";

const COMMON = {
  title: "",
  text: "",
  lang: "", // Until the text is submitted, these two are those of the other screens.
  symbolSets: null,
  isLangChosen: false,
  method: "",
  versions: [], // With the corrections, as lib/placing.js keeps them.
};

export const isBlank = ({ text, file, submitted }) => !(text || file || submitted);

/** Its first line, or as many whole words of that as make a name. */
function beginningOf(text) {
  const [line] = text.trim().split("\n", 1);
  return line.length > 40 ? `${line.slice(0, 40).replace(/\s+\S*$/, "")}…` : line;
}

export const nameOf = ({ title, firstWords, text, file }) =>
  title.trim() || firstWords || file?.name || beginningOf(text);

export class Desk {
  /** The same object whichever document is open. */
  state = {};
  /** How often the state has been read from the shelf. */
  loads = 0;
  #kept; // A copy of the state as the shelf last had it.
  #steps = new Map(); // By document.

  /**
   * `blank` is a new document's state. `left()` is called when another document takes its place,
   * and `replaced()` when its state has been put back or another tab has changed it.
   */
  constructor(kind, blank, { left, replaced }) {
    Object.assign(this, { kind, blank: { ...COMMON, ...blank }, left, replaced });
    const { id } = recall(`open ${kind}`, {});
    this.#load(shelf.get(id) ? id : newId());
    for (const event of ["storage", "pageshow"]) addEventListener(event, () => this.#catchUp());
  }

  get settings() {
    return offered({ ...this.state, lang: this.state.lang || settings.lang });
  }

  /** The settings of a file that is opened: those of a blank document, or else a new one's. */
  get chosenForNext() {
    const state = isBlank(this.state) ? this.state : this.blank;
    const { lang, isLangChosen, method } = state;
    return { lang: lang || settings.lang, isLangChosen, method, symbolSets: chosenSets(state) };
  }

  get steps() {
    if (!this.#steps.has(this.id)) this.#steps.set(this.id, new Steps());
    return this.#steps.get(this.id);
  }

  /** Those of this kind, whether deleted or not. */
  get all() {
    return shelf.all().filter(({ kind, state }) => kind === this.kind && !isBlank(state));
  }

  change(changes) {
    const { kind, state, id } = this;
    Object.assign(state, changes);
    if (!same(state, this.#kept ?? this.blank)) {
      shelf.put(id, { kind, state, modified: Date.now() });
      this.#noteWhatIsKept();
      keep(`open ${kind}`, { id });
    }
    redraw();
  }

  /** From now on the language and the symbols are its own. */
  submit(submitted) {
    this.change({ submitted, lang: this.settings.lang, symbolSets: chosenSets(this.state) });
  }

  choose(changes) {
    const { lang, isLangChosen } = this.state;
    if (changes.lang) this.record("the change of language", { lang, isLangChosen });
    this.change({ ...changes, isLangChosen: isLangChosen || "lang" in changes });
    this.replaced();
  }

  /** Call before a change that the user can undo. `before` has the fields that will change. */
  record(label, before) {
    let held = structuredClone(before);
    const exchange = () => {
      const now = Object.fromEntries(Object.keys(held).map((name) => [name, this.state[name]]));
      this.change(held);
      held = structuredClone(now);
      this.replaced();
    };
    this.steps.record({ label, undo: exchange, redo: exchange });
  }

  /** With no `id`, a new one. */
  open(id = newId()) {
    if (isBlank(this.state) && id !== this.id) shelf.remove(this.id);
    this.#load(id);
    keep(`open ${this.kind}`, { id });
    this.left();
    this.replaced();
  }

  /** Opens a new document with this state, and leaves the present one as it is. */
  add(state, label) {
    const [before, id] = [this.id, newId()];
    this.open(id);
    this.change(state);
    this.replaced();
    const undo = () => {
      shelf.setDeleted(id, true);
      this.open(before);
    };
    this.steps.record({ label, undo });
  }

  duplicate(id) {
    const { state } = shelf.get(id);
    this.add({ ...state, title: `${nameOf(state)} (copy)` }, `duplicating “${nameOf(state)}”`);
  }

  rename(id, title) {
    const kept = shelf.get(id);
    shelf.put(id, { ...kept, state: { ...kept.state, title } });
    this.#catchUp();
  }

  delete(id) {
    const wasOpen = id === this.id;
    shelf.setDeleted(id, true);
    if (wasOpen) this.open();
    const undo = () => {
      this.restore(id);
      if (wasOpen) this.open(id);
    };
    this.steps.record({ label: `deleting “${nameOf(shelf.get(id).state)}”`, undo });
  }

  restore(id) {
    shelf.setDeleted(id, false);
    this.#catchUp();
  }

  deleteForGood(documents) {
    deleteForGood(documents);
    this.#steps.clear();
    this.#catchUp();
  }

  #noteWhatIsKept() {
    const kept = shelf.get(this.id);
    this.#kept = kept && { ...this.blank, ...kept.state };
    this.isDeleted = Boolean(kept?.deleted);
  }

  #load(id) {
    this.id = id;
    this.loads += 1;
    this.#noteWhatIsKept();
    for (const name of Object.keys(this.state)) delete this.state[name];
    Object.assign(this.state, structuredClone(this.#kept ?? this.blank));
  }

  #catchUp() {
    const before = this.#kept;
    this.#noteWhatIsKept();
    redraw();
    if (same(before, this.#kept)) return;
    if (!this.#kept) return this.open(); // It has been deleted for good.
    const { title, text } = this.#kept;
    if (same({ ...before, title, text }, this.#kept))
      return Object.assign(this.state, { title, text });
    this.#load(this.id);
    this.#steps.delete(this.id); // To undo an earlier step would undo the other tab's work too.
    if (server.status) this.replaced();
  }
}
