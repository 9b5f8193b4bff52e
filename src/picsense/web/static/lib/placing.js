// Keeps corrections with the version of the list or story that they were made in. When that
// changes, the server says where each one goes. One that goes nowhere waits with its old version,
// since its line may be pasted back.

import { post } from "./api.js";

const MOST_VERSIONS = 20; // In a request.

const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/**
 * `work` is lib/list.js or lib/story.js. Its `state.versions` are `{ parts, corrections }`, the
 * latest first: `parts` are entries or sentences, and a correction is `{ place, text, changes }`.
 */
export class Corrections {
  #present = { parts: [], corrections: [] };
  #byPlace = new Map();

  constructor(work, route) {
    Object.assign(this, { work, route });
  }

  get #earlier() {
    return this.work.state.versions.filter((version) => version !== this.#present);
  }

  get all() {
    return this.work.state.versions.flatMap(({ corrections }) => corrections);
  }

  get unplaced() {
    return this.#earlier.flatMap(({ corrections }) => corrections);
  }

  at(place) {
    return this.#byPlace.get(String(place));
  }

  add(correction) {
    this.#present.corrections.push(correction);
    this.#keep();
  }

  remove(isUnwanted) {
    for (const version of this.work.state.versions) {
      version.corrections = version.corrections.filter((each) => !isUnwanted(each));
    }
    this.#keep();
  }

  /** Makes these parts the present version. If that fails, every correction stays as it was. */
  async follow(parts, more, signal) {
    const request = () =>
      this.work.state.versions.slice(0, MOST_VERSIONS).map((version) => ({
        parts: version.parts,
        places: version.corrections.map(({ place }) => place),
      }));
    let before, answer;
    do {
      before = request();
      answer = before.length && (await post(this.route, { now: parts, before, ...more }, signal));
      signal.throwIfAborted();
    } while (!same(before, request())); // The user has corrected something meanwhile.

    this.#present = { parts, corrections: [] };
    for (const [number, places] of (answer.places ?? []).entries()) {
      const version = this.work.state.versions[number];
      const moved = version.corrections.map((each, n) => ({ ...each, place: places[n] }));
      this.#present.corrections.push(...moved.filter(({ place }) => place !== null));
      version.corrections = version.corrections.filter((_, n) => places[n] === null);
    }
    this.#keep();
  }

  #keep() {
    this.#byPlace = new Map(this.#present.corrections.map((each) => [String(each.place), each]));
    const versions = [this.#present, ...this.#earlier];
    this.work.change({ versions: versions.filter(({ corrections }) => corrections.length) });
  }
}
