// Answers for a list's entries or a story's sentences. Each is asked for once, a few at a time.
// One that the user may have reviewed changes by itself only if it has become untrue.

import { post } from "./api.js";
import { redraw } from "./dom.js";
import { large } from "./kept.js";
import { revision, run, server } from "./server.js";

export class Lookups {
  error = "";
  busy = false;
  #wanted = new Map(); // Requests, by their JSON.
  #found = new Map(); // By the same: { answer, run, revision, isPartial, isStale }.
  #restored;
  #restsUntil = 0;

  /**
   * `ask(requests)` gives `{ answers, indexing }`. `pictures(answer)` lists those that it shows, and
   * `lacks(answer)` says whether a new picture in the folder might fill a gap in it.
   */
  constructor(name, { atOnce, ask, pictures, lacks }) {
    Object.assign(this, { name, atOnce, ask, pictures, lacks });
    this.#restored = large.get(name).then((found) => {
      this.#found = found ?? this.#found;
    });
  }

  get = (request) => this.#found.get(JSON.stringify(request))?.answer;

  get #current() {
    return [...this.#wanted.keys()].map((key) => this.#found.get(key)).filter(Boolean);
  }

  get isWhole() {
    return this.#current.length === this.#wanted.size;
  }

  get isPartial() {
    return this.#current.some(({ isPartial }) => isPartial);
  }

  /** Whether the folder has changed under answers that were left as they are. */
  get isDated() {
    return (
      !(this.busy || this.error) &&
      this.#current.some((each) => !each.isPartial && each.revision !== revision())
    );
  }

  /** In order of urgency. */
  want(requests) {
    this.#wanted = new Map(requests.map((request) => [JSON.stringify(request), request]));
    return this.refresh();
  }

  again() {
    for (const each of this.#current) each.isStale = true;
    return this.refresh();
  }

  async refresh() {
    redraw();
    if (this.busy) return;
    Object.assign(this, { busy: true, error: "" });
    try {
      await this.#restored;
      let wanted;
      while (wanted !== this.#wanted) {
        wanted = this.#wanted;
        await this.#markStale();
        await this.#fill();
      }
      large.put(this.name, new Map([...this.#found].filter(([key]) => wanted.has(key))));
    } catch (error) {
      this.error = error.message;
    }
    this.busy = false;
    redraw();
  }

  async #markStale() {
    const now = revision();
    const dated = this.#current.filter((each) => each.checked !== now);
    const seen = new Map(
      dated.flatMap(({ answer }) => this.pictures(answer)).map((p) => [p.path, p.thumbnail]),
    );
    const pictures = [...seen].map(([path, thumbnail]) => ({ path, thumbnail }));
    const gone = new Set(pictures.length ? (await post("/api/gone", { pictures })).gone : []);
    // To redo a long list after every few pictures would slow the indexing that it waits for.
    const rests = server.status.folder?.indexing && performance.now() < this.#restsUntil;
    for (const each of dated) {
      const isOpen = !rests && (each.isPartial || this.lacks(each.answer));
      const isUntrue = this.pictures(each.answer).some(({ path }) => gone.has(path));
      each.isStale ||= isOpen || isUntrue || each.run !== run();
      each.checked = now;
    }
  }

  async #fill() {
    const began = performance.now();
    for (let keys = this.#next(); keys.length; keys = this.#next()) {
      const about = { run: run(), revision: revision(), checked: revision() };
      const { answers, indexing } = await this.ask(keys.map((key) => this.#wanted.get(key)));
      for (const [place, key] of keys.entries()) {
        this.#found.set(key, { answer: answers[place], isPartial: indexing, ...about });
      }
      this.#restsUntil = 2 * performance.now() - began;
      redraw();
    }
  }

  #next() {
    const keys = [...this.#wanted.keys()];
    const missing = keys.filter((key) => !this.#found.has(key));
    return (missing.length ? missing : keys.filter((key) => this.#found.get(key).isStale)).slice(
      0,
      this.atOnce,
    );
  }
}
