// Rank and Search: one question, over uploaded pictures or over the folder.

import { $, announce, call, card, element, fileName, get, percent, refill, settings, showError, task } from "./common.js";

const uploads = new Map(); // By a name that is unique among them.
let view = "rank";
let status;
let words = [];
let target = []; // The first and last place of the chosen words.
let chosenSense = "";

const word = () => words.slice(target[0], target[1] + 1).join(" ");

function readPhrase() {
  const before = word();
  words = $("phrase").value.match(/[^\s,;:!?.()"“”«»،؟]+/gu) ?? [];
  const kept = words.indexOf(before);
  // An English phrase's noun tends to come last; an Italian or Persian one's, first.
  const place = target.clicked && kept >= 0 ? kept : $("lang").value === "en" ? words.length - 1 : 0;
  target = Object.assign([place, place], { clicked: target.clicked && kept >= 0 });
  if (word() !== before) forgetSense();
  showWords();
}

function chooseWord(place, event) {
  const from = event.shiftKey ? target[0] : place;
  target = Object.assign([Math.min(from, place), Math.max(from, place)], { clicked: true });
  forgetSense();
  showWords();
  ask();
}

function showWords() {
  $("target").hidden = words.length < 2;
  refill($("words"), words.map((each, place) =>
    element("button", {
      type: "button",
      title: "Shift-click for a target of several words",
      "aria-pressed": place >= target[0] && place <= target[1],
      onclick: (event) => chooseWord(place, event),
    }, each)));
}

function forgetSense() {
  chosenSense = $("means").value = "";
}

function ask() {
  if (!word() || (view === "rank" && !uploads.size)) return showWaiting();
  const about = { word: word(), phrase: $("phrase").value, lang: $("lang").value };
  const question = { ...about, ...settings(), sense: chosenSense, means: $("means").value };
  task(async (signal) => {
    const [ranking, { senses }] = await Promise.all([
      view === "rank" ? rank(question, signal) : get("/api/search", { ...question, top: 24 }, signal),
      get("/api/senses", about, signal),
    ]);
    showPictures(ranking);
    showSenses(ranking, senses);
  });
}

async function rank(question, signal) {
  const body = new FormData();
  for (const [name, value] of Object.entries(question)) body.append(name, value);
  // Sent by number: a browser rewrites some characters of a file's name.
  const sent = [...uploads];
  sent.forEach(([, { file }], number) => body.append("pictures", file, `${number}`));
  const ranking = await (await call("/api/rank", { method: "POST", body, signal })).json();
  for (const each of [...ranking.pictures, ...ranking.skipped]) {
    const [name, { url }] = sent[each.path];
    Object.assign(each, { path: name, thumbnail: url });
  }
  return ranking;
}

function showWaiting() {
  task(() => {});
  const waiting = view === "rank" ? [...uploads] : [];
  $("pictures").replaceChildren(...waiting.map(([name, { url }]) => card(name, url)));
  $("none-fits").hidden = $("skipped").hidden = $("meaning").hidden = true;
}

function showPictures({ pictures, skipped, none_fits }) {
  $("none-fits").hidden = !none_fits;
  $("pictures").replaceChildren(...pictures.map(({ path, thumbnail, probability, match }, place) => {
    // In a folder many pictures may be right, so each one's own match says more than its share.
    const byMatch = view === "search" && match !== null;
    return card(fileName(path), thumbnail, {
      share: byMatch ? match : probability,
      aside: byMatch ? "match" : match === null ? "" : `match ${percent(match)}`,
      best: place === 0 && !none_fits,
    });
  }));
  const lines = skipped.slice(0, 8).map((each) => `Skipped ${fileName(each.path)}: ${each.reason}.`);
  if (skipped.length > lines.length) lines.push(`And ${skipped.length - lines.length} more.`);
  $("skipped").replaceChildren(...lines.map((line) => element("li", {}, line)));
  $("skipped").hidden = !lines.length;
  announce(none_fits ? "None of these fits." : `The best picture is ${fileName(pictures[0].path)}.`);
}

function showSenses({ sense: taken, method }, senses) {
  const isOwn = Boolean($("means").value.trim());
  if (taken && !isOwn && !senses.some(({ id }) => id === taken.id)) senses.unshift(taken);
  $("meaning").hidden = false;
  $("meaning-title").replaceChildren("Senses of ", element("bdi", {}, `“${word()}”`));
  $("meaning-note").textContent =
    isOwn ? "Ranked by your own words."
    : chosenSense ? "Your choice. Click it again to let picsense choose."
    : taken ? "Not what you meant? Click another."
    : !senses.length ? "The lexicon lacks this word in this language, so the phrase alone decided."
    : method === "phrase" ? "This method weighs no senses. Click one to add it."
    : "The phrase explains the best picture better than any of these.";
  refill($("senses"), senses.map(({ id, lemmas, gloss }) =>
    element("li", {}, element("button", {
      type: "button",
      "aria-pressed": id === taken?.id,
      onclick() {
        chosenSense = chosenSense === id ? "" : id;
        $("means").value = "";
        ask();
      },
    },
    element("span", { class: "figures" },
      element("b", { dir: "auto" }, lemmas.slice(0, 3).join(", ")),
      id === taken?.id && element("span", { class: "tag" }, chosenSense ? "Chosen" : "Taken")),
    element("span", { class: "quiet" }, gloss)))));
  const shown = $("senses").querySelector('[aria-pressed="true"]');
  if (shown && !chosenSense) $("senses").scrollTop = shown.offsetTop - $("senses").offsetTop - 60;
}

function addFiles(files) {
  if (view !== "rank" || !files.length) return;
  if (uploads.size + files.length > status.max_pictures) {
    return showError(`At most ${status.max_pictures} pictures at once. For more, serve their folder.`);
  }
  for (const file of files) {
    let name = file.name;
    for (let copy = 2; uploads.has(name); copy++) name = `${file.name} (${copy})`;
    uploads.set(name, { file, url: URL.createObjectURL(file) });
  }
  showUploads();
  if (!word()) $("phrase").focus();
}

function showUploads() {
  $("drop").classList.toggle("filled", uploads.size > 0);
  $("demo").hidden = uploads.size > 0;
  $("clear").hidden = !uploads.size;
  showWaiting();
  ask();
}

function demo() {
  task(async () => {
    const download = async (url) => new File([await (await call(url)).blob()], fileName(url));
    const files = await Promise.all(status.demo.map(download));
    $("lang").value = "en";
    $("lang").dispatchEvent(new Event("input"));
    $("phrase").value = "baseball bat";
    target = [];
    readPhrase();
    addFiles(files);
  });
}

export function show(name) {
  view = name;
  $("go").textContent = name === "rank" ? "Rank" : "Search";
  showWaiting();
  ask();
}

export function start(serverStatus) {
  status = serverStatus;
  let typing;
  const now = (event) => {
    event.preventDefault();
    clearTimeout(typing);
    ask();
  };
  const soon = () => {
    clearTimeout(typing);
    typing = setTimeout(ask, 450);
  };
  $("ask").onsubmit = (event) => {
    now(event);
    if (!word()) showError("Type a phrase first, such as “baseball bat”.");
    else if (view === "rank" && !uploads.size) showError("Add some pictures to rank.");
  };
  $("own").onsubmit = now;
  $("phrase").oninput = () => (readPhrase(), soon());
  $("means").oninput = () => ((chosenSense = ""), soon());
  $("lang").addEventListener("input", () => (forgetSense(), readPhrase()));
  $("demo").onclick = demo;
  $("choose").onclick = () => $("files").click();
  $("files").onchange = ({ target: input }) => (addFiles([...input.files]), (input.value = ""));
  $("clear").onclick = () => {
    uploads.forEach(({ url }) => URL.revokeObjectURL(url));
    uploads.clear();
    showUploads();
    $("choose").focus();
  };
  document.onpaste = (event) => addFiles([...event.clipboardData.files]);
  document.ondragover = document.ondragleave = document.ondrop = (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", event.type === "dragover");
    if (event.type === "drop") addFiles([...event.dataTransfer.files]);
  };
  readPhrase();
}
