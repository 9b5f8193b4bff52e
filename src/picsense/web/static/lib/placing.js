// Keeps corrections with the version of the list or story that they were made in. When that
// changes, the server says where each one goes. One that goes nowhere waits with its old version,
// since its line may be pasted back.

import { post } from "./api.js";
import { same } from "./kept.js";

const MOST_VERSIONS = 20; // In a request.

/**
 * The `desk` has `state.versions`, which are `{ parts, corrections }`, the
 * latest first: `parts` are entries or sentences, and a correction is `{ place, text, changes }`.
 */
export class Corrections {
  #present = { parts: [], corrections: [] };
  #byPlace = new Map();

  constructor(desk, route) {
    Object.assign(this, { desk, route });
  }

  get #earlier() {
    return this.desk.state.versions.filter((version) => version !== this.#present);
  }

  /** The present one first, even if it has no corrections. */
  get versions() {
    return [this.#present, ...this.#earlier];
  }

  get all() {
    return this.desk.state.versions.flatMap(({ corrections }) => corrections);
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
    for (const version of this.desk.state.versions) {
      version.corrections = version.corrections.filter((each) => !isUnwanted(each));
    }
    this.#keep();
  }

  /** For when `state.versions` have been replaced. */
  reload() {
    const { parts } = this.#present;
    const present = this.desk.state.versions.find((version) => same(version.parts, parts));
    this.#present = present ?? { parts, corrections: [] };
    this.#index();
  }

  /**
   * Makes these parts the present version, and returns the server's answer. If that fails, every
   * correction stays as it was.
   */
  async follow(parts, more, signal) {
    const request = () =>
      this.desk.state.versions.slice(0, MOST_VERSIONS).map((version) => ({
        parts: version.parts,
        places: version.corrections.map(({ place }) => place),
      }));
    let before, answer;
    do {
      before = request();
      const isNeeded = before.length || more.everywhere?.length;
      answer = isNeeded ? await post(this.route, { now: parts, before, ...more }, signal) : {};
      signal.throwIfAborted();
    } while (!same(before, request())); // The user has corrected something meanwhile.

    this.#present = { parts, corrections: [] };
    for (const [number, places] of (answer.places ?? []).entries()) {
      const version = this.desk.state.versions[number];
      const moved = version.corrections.map((each, n) => ({ ...each, place: places[n] }));
      this.#present.corrections.push(...moved.filter(({ place }) => place !== null));
      version.corrections = version.corrections.filter((_, n) => places[n] === null);
    }
    this.#keep();
    return answer;
  }

  #index() {
    this.#byPlace = new Map(this.#present.corrections.map((each) => [String(each.place), each]));
  }

  #keep() {
    this.#index();
    this.desk.change({ versions: this.versions.filter(({ corrections }) => corrections.length) });
  }
}
