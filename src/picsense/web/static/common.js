// What the views share. Users' text only ever enters the page as text nodes and attributes.

export const $ = (id) => document.getElementById(id);

export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  node.append(...children.filter(Boolean));
  return node;
}

export const percent = (share) => `${Math.round(100 * share)}%`;
export const fileName = (path) => path.split(/[\\/]/).pop();
export const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
export const announce = (message) => ($("announcement").textContent = message);
export const settings = () => ({ lang: $("lang").value, method: $("method").value });

export function showError(message) {
  $("error").textContent = message;
  $("error").hidden = !message;
}

export async function call(path, options) {
  const response = await fetch(path, options).catch((error) => {
    throw error.name === "AbortError" ? error : new Error("picsense does not answer. Is it still running?");
  });
  if (!response.ok) throw new Error((await response.json()).detail);
  return response;
}

export const get = async (path, query, signal) =>
  (await call(`${path}?${new URLSearchParams(query)}`, { signal })).json();

// One task at a time: a newer one cancels the older, whose late answer would be stale.
let running = new AbortController();
export async function task(work) {
  running.abort();
  const { signal } = (running = new AbortController());
  showError("");
  document.body.classList.add("busy");
  try {
    await work(signal);
  } catch (error) {
    if (!signal.aborted) showError(error.message);
  }
  if (!signal.aborted) document.body.classList.remove("busy");
}

export function picture(source, alt) {
  const blank = (words) => element("div", { class: "picture quiet" }, words);
  if (!source) return blank("No picture");
  // Most browsers cannot show HEIC or TIFF, which picsense can rank.
  const onerror = (event) => event.target.replaceWith(blank("No preview"));
  return element("img", { class: "picture", src: source, alt, loading: "lazy", onerror });
}

export function card(name, source, { share, aside, best } = {}) {
  const bar = share !== undefined && element("div", { class: "bar" });
  if (bar) bar.style.setProperty("--share", percent(share));
  return element(
    "li",
    { class: best ? "card best" : "card" },
    picture(source, `The picture ${name}`),
    element(
      "div",
      { class: "caption" },
      bar && element("div", { class: "figures" }, element("b", {}, percent(share)), element("span", { class: "quiet" }, aside)),
      bar,
      element("bdi", { class: "name quiet", title: name }, name),
    ),
  );
}

// Replaces a list's items, keeping the keyboard's place.
export function refill(list, items) {
  const buttons = () => [...list.querySelectorAll("button")];
  const place = buttons().indexOf(document.activeElement);
  list.replaceChildren(...items);
  buttons()[place]?.focus();
}
