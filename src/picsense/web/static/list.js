// Vocabulary: a picture for each entry, to review, correct and download.

import { $, announce, call, counted, element, fileName, picture, refill, settings, task } from "./common.js";

let request; // The list as it was reviewed, whatever has been typed since.
let entries = [];
let corrections = {};
let folderWasWhole = true;

const post = (body, signal) =>
  call("/api/illustrate", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
    signal,
  });

function review(signal) {
  return post({ ...request, corrections }, signal).then(async (response) => {
    const answer = await response.json();
    entries = answer.entries;
    folderWasWhole = !answer.indexing;
    refill($("entries"), entries.map(row));
    const pictured = entries.filter((entry) => entry.picture).length;
    $("review-title").textContent = `${pictured} of ${counted(entries.length, "word")} with a picture`;
    $("review").hidden = false;
    announce($("review-title").textContent);
  });
}

function row(entry, place) {
  const choice = (path, label, content) =>
    element("button", {
      type: "button",
      "aria-label": label,
      "aria-pressed": path === (entry.picture ?? "none"),
      onclick() {
        corrections[place] = path;
        task(review);
      },
    }, content);
  return element("li", {},
    picture(entry.thumbnail, `Chosen for ${entry.word}: ${fileName(entry.picture ?? "")}`),
    element("div", {},
      element("h3", {}, element("bdi", {}, entry.word)),
      element("p", {}, element("bdi", {}, entry.phrase)),
      element("p", { class: "quiet" }, entry.gloss),
      ...entry.notes.map((note) => element("span", { class: "flag" }, note))),
    element("div", { class: "chips choices", role: "group", "aria-label": `Pictures for ${entry.word}` },
      ...entry.choices.map(({ path, thumbnail }) => choice(path, `Use ${fileName(path)}`, picture(thumbnail, ""))),
      choice("none", "None", element("span", { class: "quiet" }, "None"))));
}

function download(format) {
  // While the folder is being indexed the best picture may change, but what was seen is saved.
  const seen = entries.map((entry, place) => [place, entry.picture ?? "none"]);
  const reviewed = folderWasWhole ? {} : Object.fromEntries(seen);
  task(async (signal) => {
    const response = await post({ ...request, corrections: { ...reviewed, ...corrections }, format }, signal);
    const href = URL.createObjectURL(await response.blob());
    element("a", { href, download: `vocabulary.${format}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
}

export function show() {
  if (!request) return;
  Object.assign(request, settings());
  task(review);
}

export function start() {
  $("list").onsubmit = (event) => {
    event.preventDefault();
    if ($("vocabulary").value !== request?.vocabulary) corrections = {};
    request = { vocabulary: $("vocabulary").value };
    $("review").hidden = true;
    show();
  };
  for (const button of $("downloads").children) button.onclick = () => download(button.dataset.format);
}
