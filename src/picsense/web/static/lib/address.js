// A question has an address: #search?phrase=… It follows the #, so it is never sent anywhere.

const PAUSE = 2000; // Milliseconds. Typing that goes on without one is a single step of Back.
let typedAt = Number.NEGATIVE_INFINITY;

export function readAddress() {
  const [screen, ...query] = location.hash.slice(1).split("?");
  return { screen, query: Object.fromEntries(new URLSearchParams(query.join("?"))) };
}

export function addressOf(screen, values = {}) {
  const query = `${new URLSearchParams(Object.entries(values).filter(([, value]) => value))}`;
  return `#${screen}${query && "?"}${query}`;
}

/** `how` is "typing", "step" or "replace". */
export function goTo(address, how) {
  const goesOn = how === "replace" || (how === "typing" && performance.now() < typedAt + PAUSE);
  typedAt = how === "typing" ? performance.now() : Number.NEGATIVE_INFINITY;
  if (address === location.hash) return;
  history[goesOn || history.state?.isDialog ? "replaceState" : "pushState"](null, "", address);
}

/** A dialog is a step of its own, so that Back closes it and stays on the screen. */
export function enterDialog() {
  if (!history.state?.isDialog) history.pushState({ isDialog: true }, "");
}

export function leaveDialog() {
  if (history.state?.isDialog) history.back();
}

/** Goes on to another address, which takes the dialog's step. */
export function leaveDialogFor(address) {
  history.replaceState(null, "");
  location.replace(address);
}
