// What stands round every screen: the tabs, the settings, and how the server and its folder are.

import { h, redraw } from "../lib/dom.js";
import { downloads } from "../lib/downloads.js";
import { keeping } from "../lib/kept.js";
import { server } from "../lib/server.js";
import { settings } from "../lib/settings.js";
import { counted, number } from "../lib/wording.js";
import { button, failure, labelled, notice, progress, select } from "./controls.js";
import { symbolsChoice, symbolsNote } from "./symbols.js";

const METHODS = {
  sense: ["By meaning", "Works out what the word means here, and then looks for that."],
  phrase: [
    "By the phrase alone",
    "Compares pictures with the whole phrase, so other things in it attract them too.",
  ],
  gloss: [
    "By definitions",
    "A published method, which adds the word's dictionary definitions to the phrase.",
  ],
  opi: [
    "OPI",
    "A published method, which also matches what a classifier sees against the dictionary.",
  ],
  tr: [
    "By English translation",
    "A published method. It sends the phrase to the server's language model.",
  ],
  "tr-def": [
    "By written definition",
    "A published method. It sends the phrase to the server's language model.",
  ],
};

const settingsOf = (screen) => screen.desk?.settings ?? settings;

export function header(screens, current, changed, hasSymbols) {
  const { language_names, methods } = server.status;
  const { lang, method } = settingsOf(current);
  const languages = Object.entries(language_names)
    .map(([code, [name, own]]) => [code, own === name ? name : `${name} · ${own}`])
    .sort(([, a], [, b]) => a.localeCompare(b));
  const tab = (screen) =>
    h(
      "a",
      { href: screen.address(), "aria-current": screen === current ? "page" : null },
      screen.title,
    );
  const named = methods.map((name) => [name, METHODS[name]?.[0] ?? name]);
  return h(
    "header",
    {},
    h("h1", {}, h("img", { src: "/static/icon.svg", alt: "", width: 26, height: 26 }), "picsense"),
    screens.length > 1 && h("nav", { "aria-label": "Tasks" }, screens.map(tab)),
    h(
      "div",
      { class: "settings" },
      labelled(
        "Language",
        select(lang, languages, (code) => changed({ lang: code }), { id: "lang" }),
      ),
      (hasSymbols || !server.status.folder) && symbolsChoice(),
      current.hasMethod &&
        labelled(
          "Method",
          select(method || methods[0], named, (name) => changed({ method: name }), {
            id: "method",
          }),
        ),
    ),
  );
}

export function standing(current, needsFolder) {
  const { folder, no_folder } = server.status;
  const [method, effect] = METHODS[settingsOf(current).method] ?? [];
  return [
    needsFolder && folder && folderLine(folder),
    h("div", { id: "banner" }, failure(server.error || (needsFolder && folder?.problem))),
    no_folder &&
      h(
        "details",
        { class: "notice", key: "no folder" },
        h("summary", {}, "Only Rank is available"),
        no_folder,
      ),
    needsFolder && symbolsNote(),
    keeping.failed &&
      notice(
        "keeping",
        "This browser has no room to keep your work. Save it as a file, or delete older lists and stories for good.",
      ),
    current.hasMethod &&
      method &&
      h(
        "p",
        { id: "method-note", class: "notice plain", role: "status" },
        h("b", {}, `${method}. `),
        effect,
      ),
  ];
}

function folderLine({ name, pictures, symbols, indexing, done, to_do, problem }) {
  if (symbols && !(pictures || indexing)) return null; // ARASAAC's list comes with the first word.
  const count = to_do ? `indexing, ${number(done)} of ${number(to_do)}` : "getting ready";
  return (
    !problem &&
    h(
      "div",
      { id: "folder", class: "quiet" },
      h("bdi", {}, name),
      ": ",
      indexing ? progress(count, done, to_do) : counted(pictures, "picture"),
      !(indexing || pictures) && ". Put some in that folder, and they will appear here.",
    )
  );
}

/** They float, since a download may end on another screen than it began. */
export function downloadNotes() {
  const failed = ([name, message]) => {
    const dismiss = () => {
      downloads.errors.delete(name);
      redraw();
    };
    return h(
      "div",
      { class: "notice error row", role: "alert" },
      `${name}: ${message}`,
      button("Dismiss", dismiss),
    );
  };
  return h(
    "div",
    { id: "toasts", role: "status" },
    downloads.running.map((name) => h("p", { class: "notice plain" }, `Making ${name}…`)),
    [...downloads.errors].map(failed),
  );
}
