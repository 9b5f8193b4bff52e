// Starts the page, and shows the screen that the address names.
//
// A screen keeps its own state. It has a `title`, an `audience` and a `purpose`; `address()`, `view()`
// and `isBusy()`; `open(query)` for when it is shown; and `refresh()` for when the folder has changed.
// It may have `take(files)`, and the `desk` of its document or else `steps` to undo.

import { goTo, readAddress } from "./lib/address.js";
import { drawWith, h, redraw, render } from "./lib/dom.js";
import { keep, recall } from "./lib/kept.js";
import { isSaved, openFile } from "./lib/opening.js";
import { previewAgain } from "./lib/own.js";
import { returnToPlace } from "./lib/scrolling.js";
import { follow, server } from "./lib/server.js";
import { changeSettings } from "./lib/settings.js";
import { keepSweeping } from "./lib/sweeping.js";
import { takeSetsFrom } from "./lib/symbols.js";
import { failure } from "./parts/controls.js";
import { documents } from "./parts/documents.js";
import { downloadNotes, header, standing } from "./parts/frame.js";
import { picker, pickerTakes, refreshPicker } from "./parts/picker.js";
import { tryPicturesAgain } from "./parts/pictures.js";
import { viewer } from "./parts/viewer.js";
import { dismissWelcome, welcome } from "./parts/welcome.js";
import rank from "./screens/rank.js";
import search from "./screens/search.js";
import sort from "./screens/sort.js";
import story from "./screens/story.js";
import list from "./screens/vocabulary.js";

const root = document.getElementById("app");
let current;
let isStale = false;

function screens() {
  return server.status.folder ? { rank, search, sort, list, story } : { rank };
}

const isOffered = (screen) => Object.values(screens()).includes(screen);

function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

function open() {
  if (!location.hash) goTo((screens()[recall("last", {}).screen] ?? rank).address(), "replace");
  const { screen, query } = readAddress();
  closeDialogs();
  current = Object.hasOwn(screens(), screen) ? screens()[screen] : rank;
  takeSetsFrom(current.desk);
  if (current !== rank) dismissWelcome();
  keep("last", { screen });
  changeSettings(query.lang ? { method: current.hasMethod ? "" : undefined, ...query } : {});
  current.open(query);
  goTo(current.address(), "replace");
}

function settingsChanged(changes) {
  if (current.desk) return current.desk.choose(changes);
  changeSettings(changes);
  goTo(current.address(), "step");
  open();
}

function draw() {
  if (!current) return render(root, [failure(server.error)].filter(Boolean));
  // It waits for the answer in hand, which on a slow machine would otherwise never come.
  if (isStale && !current.isBusy()) {
    isStale = false;
    current.refresh();
  }
  document.title = `${current.title} · picsense`;
  document.body.classList.toggle("busy", current.isBusy());
  const main = h(
    "main",
    { key: current.title },
    current === rank && welcome([list, story, search, sort, rank].filter(isOffered)),
    standing(current, current !== rank),
    current.view(),
  );
  const parts = [
    header(Object.values(screens()), current, settingsChanged, ![rank, sort].includes(current)),
    main,
    downloadNotes(),
    documents(),
    picker(),
    viewer(),
  ];
  render(root, parts.filter(Boolean));
  return returnToPlace();
}

function take(files) {
  if (!(files.length && current)) return;
  if (isSaved(files[0]) && isOffered(list)) {
    if (!current.desk) location.assign(list.address()); // That screen says what goes wrong.
    openFile(files[0], "list");
  } else (pickerTakes() ?? current.take)?.(files);
}

window.onhashchange = () => current && open();

window.onpopstate = closeDialogs;

document.onkeydown = (event) => {
  const steps = current?.desk?.steps ?? current?.steps;
  const isUndo = (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "z";
  if (!(steps && isUndo) || event.target.closest("input, textarea, dialog")) return;
  event.preventDefault();
  if (event.shiftKey) steps.redo();
  else steps.undo();
};

document.onpaste = ({ clipboardData, target }) => {
  // A spreadsheet offers its cells as a picture too.
  const isText = target.matches?.("input, textarea") && clipboardData.getData("text/plain");
  if (!isText) take([...clipboardData.files]);
};

for (const kind of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(kind, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", kind === "dragover");
    if (kind === "drop") take([...event.dataTransfer.files]);
  });
}

drawWith(draw);
keepSweeping();
follow(() => {
  if (isOffered(current)) isStale = true;
  else open();
  refreshPicker();
  previewAgain();
  tryPicturesAgain();
  redraw();
});
