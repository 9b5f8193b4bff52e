// Small parts that every screen uses.

import { enterDialog, leaveDialog } from "../lib/address.js";
import { afterDrawing, h } from "../lib/dom.js";
import { server } from "../lib/server.js";
import { counted } from "../lib/wording.js";

export const button = (label, onclick, attributes) =>
  h("button", { type: "button", onclick, ...attributes }, label);

export const submit = (label) => h("button", { class: "primary", key: "submit" }, label);

export function form(action, attributes, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    action(event.target);
  };
  return h("form", { onsubmit, ...attributes }, children);
}

export const input = (value, typed, attributes) =>
  h("input", {
    value,
    oninput: (event) => typed(event.target.value),
    autocomplete: "off",
    maxlength: 10000,
    dir: "auto",
    ...attributes,
  });

/** `options` are pairs of a value and its label. */
export const select = (value, options, chosen, attributes) =>
  h(
    "select",
    { value, onchange: (event) => chosen(event.target.value), ...attributes },
    options.map(([each, label]) => h("option", { value: each, key: each }, label)),
  );

export const labelled = (label, control) =>
  h(
    "div",
    { class: "labelled", key: label },
    h("label", { for: control.attributes.id }, label),
    control,
  );

export const checkbox = (label, checked, changed) =>
  h(
    "label",
    { class: "check", key: label },
    h("input", { type: "checkbox", checked, onchange: (event) => changed(event.target.checked) }),
    label,
  );

export function fileButton(label, take, attributes) {
  const onchange = ({ target }) => {
    take([...target.files]);
    target.value = "";
  };
  return [
    button(label, () => document.getElementById(attributes.id).click(), { key: label }),
    h("input", { type: "file", hidden: true, onchange, ...attributes }),
  ];
}

/** For lib/undo.js's Steps. */
export function undoButtons(steps) {
  const stepping = (verb, step, act) =>
    button(verb, act, {
      key: verb,
      disabled: !step,
      title: step && `${verb} ${step.label}`,
      "aria-label": step && `${verb} ${step.label}`,
    });
  return [
    stepping("Undo", steps.toUndo, () => steps.undo()),
    steps.toRedo && stepping("Redo", steps.toRedo, () => steps.redo()),
  ];
}

export const PICTURE_FILES =
  "image/*,.heic,.heif,.jxl,.svg,.dng,.cr2,.cr3,.nef,.arw,.raf,.orf,.rw2";

export const notice = (key, ...content) => h("div", { class: "notice", key }, content);

export const failure = (message) =>
  message && h("div", { class: "notice error", role: "alert", key: message }, message);

/** Unless the banner at the top already says so. */
export const ownFailure = (message) =>
  ![server.error, server.status.folder?.problem].includes(message) && failure(message);

export const progress = (label, value, max) =>
  h(
    "div",
    { class: "progress", key: "progress" },
    label,
    h("progress", { "aria-label": label, max: max || 1, value }),
  );

export const hint = (title, ...text) =>
  h("div", { class: "hint", key: "hint" }, h("h2", {}, title), h("p", { class: "quiet" }, text));

/** For a question that has to wait until some pictures have been indexed. */
export const waiting = () =>
  server.status.folder?.indexing &&
  notice("waiting", "The answer will come as soon as the first pictures have been looked at.");

/** For an answer that was given while the folder was being indexed. */
export const partial = () =>
  notice(
    "partial",
    h("b", {}, "Partial answer. "),
    "Not every picture has been looked at yet. This updates by itself.",
  );

/** Each has a `path` and a `reason`. A few are named at once, and the rest on a click. */
export function skippedFiles(files) {
  const lines = files
    .slice(0, 200)
    .map(({ path, reason }) => h("li", {}, h("bdi", {}, path), `: ${reason}`));
  return (
    files.length > 0 &&
    h(
      "details",
      { id: "skipped", class: "notice", open: files.length <= 3 },
      h("summary", {}, `${counted(files.length, "file")} skipped`),
      h("ul", {}, lines, files.length > lines.length && h("li", {}, "And more.")),
    )
  );
}

/** What the served pictures are called in a sentence. */
export const source = () => (server.status.folder?.folders.length ? "pictures" : "symbols");

/** Brings what a button made into view, if it would begin near the foot of the screen. */
export const reveal = (id) =>
  afterDrawing(id, (element) => {
    if (element.getBoundingClientRect().top > 0.6 * innerHeight) element.scrollIntoView();
  });

export function dialog(key, title, close, ...content) {
  const onclick = (event) => event.target === event.currentTarget && event.target.close();
  const mounted = (element) => {
    element.showModal();
    enterDialog();
  };
  const onclose = () => {
    leaveDialog();
    close();
  };
  return h(
    "dialog",
    { id: key, "aria-labelledby": `${key}-title`, onclose, onclick, mounted },
    h(
      "div",
      { class: "sheet" },
      h(
        "div",
        { class: "row top" },
        h("h2", { id: `${key}-title` }, title),
        button("Close", () => closeDialog(key)),
      ),
      content,
    ),
  );
}

/** The browser then gives the focus back to where it was. */
export const closeDialog = (key) => document.getElementById(key)?.close();
