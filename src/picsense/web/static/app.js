// Starts the page: the settings, the views, and the folder's progress.

import * as ask from "./ask.js";
import { $, counted, element, get, showError, task } from "./common.js";
import * as list from "./list.js";
import * as sort from "./sort.js";

const VIEWS = { rank: ask, search: ask, sort, list };
const RIGHT_TO_LEFT = ["ar", "fa", "he", "ur"];
const WITH_SENSES = ["en", "it", "fa"];

let status;
let view;

function showView() {
  const asked = location.hash.slice(1);
  view = status.folder && Object.hasOwn(VIEWS, asked) ? asked : "rank";
  for (const part of document.querySelectorAll("[data-view]")) {
    part.hidden = !part.dataset.view.split(" ").includes(view);
  }
  for (const link of $("views").children) link.ariaCurrent = link.hash === `#${view}` ? "page" : null;
  task(() => {});
  VIEWS[view].show(view);
}

function showLanguage() {
  for (const field of document.querySelectorAll(".users-text")) {
    field.lang = $("lang").value;
    field.dir = RIGHT_TO_LEFT.includes(field.lang) ? "rtl" : "auto";
  }
}

function fillSettings() {
  const names = new Intl.DisplayNames("en", { type: "language" });
  const options = (codes) => codes.map((code) => new Option(names.of(code), code));
  const others = status.languages.filter((code) => !WITH_SENSES.includes(code));
  $("lang").append(
    ...options(WITH_SENSES),
    element("optgroup", { label: "By phrase alone" }, ...options(others).sort((a, b) => a.text.localeCompare(b.text))),
  );
  $("method").append(...status.methods.map((name) => new Option(name)));
  $("lang").oninput = showLanguage;
  $("lang").onchange = $("method").onchange = showView;
}

function watchFolder({ name, pictures, indexing, done, to_do, problem }) {
  const state = indexing ? `indexing, ${done} of ${to_do}. What is done can be searched.` : counted(pictures ?? 0, "picture");
  $("folder").hidden = false;
  $("folder-text").textContent = `Folder ${name}: ${problem ?? state}`;
  Object.assign($("folder-progress"), { hidden: !indexing, max: to_do || 1, value: done });
  setTimeout(async () => {
    const { folder } = await get("/api/status").catch(() => status);
    if (indexing && !folder.indexing && ["search", "sort"].includes(view)) showView();
    status.folder = folder;
    watchFolder(folder);
  }, indexing ? 1000 : 5000);
}

try {
  status = await get("/api/status");
  fillSettings();
  for (const each of [ask, sort, list]) each.start(status);
  $("views").hidden = !status.folder;
  if (status.folder) watchFolder(status.folder);
  window.onhashchange = showView;
  showView();
} catch (error) {
  showError(error.message);
}
