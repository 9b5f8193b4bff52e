// The bar above a list or a story, and the dialog with all those that the browser holds.

import { isBlank, nameOf } from "../lib/desk.js";
import { afterDrawing, h, redraw } from "../lib/dom.js";
import { openFile, opening } from "../lib/opening.js";
import { languageName } from "../lib/settings.js";
import { DAYS_IN_THE_BIN } from "../lib/sweeping.js";
import {
  button,
  closeDialog,
  dialog,
  failure,
  fileButton,
  form,
  input,
  notice,
  undoButtons,
} from "./controls.js";

const PLURALS = { list: "lists", story: "stories" };
let state = null; // While the dialog is open: the `desk`, and what is being `renamed`.

function show(changes) {
  state = changes && { ...state, ...changes };
  redraw();
}

/** `accept` has the suffixes of the files that the screen opens. */
export function documentBar(desk, accept) {
  const { kind, id } = desk;
  const begin = () => {
    opening.clear();
    desk.open();
    afterDrawing(kind === "list" ? "vocabulary" : "story", (field) => field.focus());
  };
  return [
    h(
      "div",
      { id: "document", class: "row" },
      h("h2", { dir: "auto" }, nameOf(desk.state) || `A new ${kind}`),
      h(
        "div",
        { class: "chips" },
        button(`My ${PLURALS[kind]}`, () => show({ desk })),
        button(`New ${kind}`, begin, { disabled: isBlank(desk.state) }),
        fileButton("Open a file", ([file]) => openFile(file, kind), { id: "file", accept }),
        undoButtons(desk.steps),
      ),
    ),
    failure(opening.error),
    desk.isDeleted &&
      notice(
        "deleted",
        h(
          "div",
          { class: "row" },
          `This ${kind} has been deleted.`,
          button("Restore it", () => desk.restore(id)),
        ),
      ),
  ];
}

function about({ state: { lang }, modified }) {
  const when = new Date(modified).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return [lang && languageName(lang), when].filter(Boolean).join(" · ");
}

const action = (label, name, act) =>
  button(label, act, { class: "link", key: label, "aria-label": `${label} ${name}` });

function renaming({ id }) {
  const rename = () => {
    state.desk.rename(id, state.renamed.title.trim());
    show({ renamed: null });
    afterDrawing(`open-${id}`, (element) => element.focus());
  };
  const field = input(state.renamed.title, (title) => show({ renamed: { id, title } }), {
    "aria-label": "Its new name",
    maxlength: 200,
    mounted: (element) => element.select(),
  });
  return h(
    "li",
    { key: id },
    form(rename, { class: "field grow" }, field, h("button", {}, "Rename")),
  );
}

function item(kept) {
  const [{ desk }, { id }, name] = [state, kept, nameOf(kept.state)];
  const leaving = (act) => () => {
    opening.clear();
    act();
    closeDialog("documents");
  };
  const content = [h("b", {}, h("bdi", {}, name)), h("span", { class: "quiet" }, about(kept))];
  return h(
    "li",
    { key: id, class: "row" },
    button(
      content,
      leaving(() => desk.open(id)),
      { id: `open-${id}`, class: "grow", "aria-pressed": id === desk.id },
    ),
    h(
      "div",
      {},
      action("Rename", name, () => show({ renamed: { id, title: name } })),
      action(
        "Duplicate",
        name,
        leaving(() => desk.duplicate(id)),
      ),
      action("Delete", name, () => desk.delete(id)),
    ),
  );
}

function bin(deleted) {
  const empty = () => {
    const question = "Remove these and their pictures from this browser? That cannot be undone.";
    if (confirm(question)) state.desk.deleteForGood(deleted);
  };
  const restorable = ({ id, state: held }) =>
    h(
      "li",
      { key: id, class: "row" },
      h("bdi", {}, nameOf(held)),
      action("Restore", nameOf(held), () => state.desk.restore(id)),
    );
  return h(
    "section",
    { id: "bin" },
    h(
      "div",
      { class: "row apart" },
      h("h3", {}, `Deleted, and kept for ${DAYS_IN_THE_BIN} days`),
      button("Delete for good", empty),
    ),
    h("ul", {}, deleted.map(restorable)),
  );
}

export function documents() {
  if (!state) return null;
  const { kind, all } = state.desk;
  const { true: deleted, false: kept = [] } = Object.groupBy(all, (each) => "deleted" in each);
  return dialog(
    "documents",
    `My ${PLURALS[kind]}`,
    () => show(null),
    h(
      "p",
      { class: "quiet" },
      kept.length
        ? "They are kept in this browser. To keep one safe or pass it on, open it and press Save as a file."
        : `There are none yet. A ${kind} is kept here as soon as you type or open it.`,
    ),
    h(
      "ul",
      { id: "kept" },
      kept.map((each) => (each.id === state.renamed?.id ? renaming(each) : item(each))),
    ),
    deleted && bin(deleted),
  );
}
