import { redraw } from "./dom.js";

const MOST_STEPS = 100;

/** What the user can take back. A step has a `label`, `undo()` and perhaps `redo()`. */
export class Steps {
  #done = [];
  #undone = [];

  get toUndo() {
    return this.#done.at(-1);
  }

  get toRedo() {
    return this.#undone.at(-1);
  }

  record(step) {
    this.#done = [...this.#done, step].slice(-MOST_STEPS);
    this.#undone = [];
    redraw();
  }

  undo() {
    const step = this.#done.pop();
    if (step?.redo) this.#undone.push(step);
    step?.undo();
    redraw();
  }

  redo() {
    const step = this.#undone.pop();
    if (step) this.#done.push(step);
    step?.redo();
    redraw();
  }
}
