// One picture, enlarged, with its path. Both can be copied.

import { addressOf, leaveDialogFor } from "../lib/address.js";
import { h, redraw } from "../lib/dom.js";
import { button, dialog } from "./controls.js";

const SIDE = 1600;
let state = null;

export function enlarge(picture) {
  state = picture.thumbnail ? { picture, said: "" } : null;
  redraw();
}

function say(said) {
  if (state) state.said = said;
  redraw();
}

async function copyPath() {
  const field = document.getElementById("location");
  field.select();
  // A page that is served over plain HTTP to another machine has no navigator.clipboard.
  const copying = navigator.clipboard?.writeText(field.value).then(
    () => true,
    () => false,
  );
  say(
    (await copying) || document.execCommand("copy")
      ? "The path is copied."
      : "Press Ctrl-C to copy it.",
  );
}

async function copyPicture() {
  try {
    const shown = document.getElementById("enlarged");
    const png = shown.decode().then(() => {
      const canvas = new OffscreenCanvas(shown.naturalWidth, shown.naturalHeight);
      canvas.getContext("2d").drawImage(shown, 0, 0);
      return canvas.convertToBlob();
    });
    await navigator.clipboard.write([new ClipboardItem({ "image/png": png })]);
    say("The picture is copied.");
  } catch {
    say("This browser would not copy it. Right-click or hold the picture instead.");
  }
}

function close() {
  state = null;
  redraw();
}

export function viewer() {
  if (!state) return null;
  const { name, thumbnail, location, copies, credit } = state.picture;
  const onerror = () => say("The file has moved or changed.");
  return dialog(
    "viewer",
    h("bdi", {}, name),
    close,
    h("img", {
      id: "enlarged",
      src: location ? `${thumbnail}?size=${SIDE}` : thumbnail,
      alt: name,
      onerror,
    }),
    h(
      "div",
      { class: "chips" },
      location &&
        h("input", { id: "location", readonly: true, value: location, "aria-label": "Path" }),
      location && button("Copy path", copyPath),
      button("Copy picture", copyPicture),
      location && button("Find similar", () => leaveDialogFor(addressOf("search", { like: name }))),
    ),
    h("p", { role: "status", key: "said" }, state.said),
    copies?.map((path) => h("p", { class: "quiet path" }, "Identical: ", h("bdi", {}, path))),
    credit && h("p", { class: "quiet" }, `${credit.author}, ${credit.licence}`),
  );
}
