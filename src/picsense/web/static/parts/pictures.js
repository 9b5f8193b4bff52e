// A picture has a `name` and a `thumbnail`, and perhaps a `match`, a `credit` and `copies`.

import { h, redraw } from "../lib/dom.js";
import { revision } from "../lib/server.js";
import { percent } from "../lib/wording.js";
import { button } from "./controls.js";
import { enlarge } from "./viewer.js";

const failed = new Map(); // An address, and the revision at which it failed.

export const tryPicturesAgain = () => failed.clear();

export const blank = (words) => h("span", { class: "picture blank" }, words);

export function image({ name, thumbnail, problem, blob }, alt = "") {
  if (!thumbnail) return blank(blob && !problem ? "…" : "Cannot be shown");
  if (failed.get(thumbnail) === revision())
    return blank(name?.endsWith(".arasaac.png") ? "Could not be fetched" : "Moved or changed");
  const onerror = () => {
    failed.set(thumbnail, revision());
    redraw();
  };
  return h("img", {
    class: "picture",
    key: thumbnail,
    loading: "lazy",
    src: thumbnail,
    alt,
    onerror,
  });
}

/** With the mark that says "not" laid over it. */
export const negatable = (picture, isNegated) =>
  h(
    "span",
    { class: "negatable" },
    picture,
    isNegated && h("img", { class: "cross", src: "/api/cross", alt: "" }),
  );

/** A symbol is called by its words, and a user's picture by its path. */
export const captionOf = ({ caption, name }) => caption || name;

/** A long one breaks where its parts end. */
export const pathOf = (picture) =>
  h(
    "bdi",
    { class: "path quiet", title: picture.name },
    captionOf(picture)
      .split(/(?<=[/_])|(?=\.)/)
      .map((part) => [part, h("wbr")]),
  );

export function tile(picture, { best, remove } = {}) {
  const { name, match, copies } = picture;
  return h(
    "li",
    { class: best ? "tile best" : "tile", key: picture.path },
    button(image(picture), () => enlarge(picture), {
      class: "bare",
      "aria-label": `Enlarge ${name}`,
    }),
    remove &&
      button("×", () => remove(picture), {
        class: "remove",
        key: "remove",
        "aria-label": `Remove ${name}`,
      }),
    h(
      "div",
      { class: "caption" },
      typeof match === "number" && h("b", {}, `${percent(match)} match`),
      pathOf(picture),
      copies?.length > 0 && h("span", { class: "quiet" }, `and ${copies.length} identical`),
    ),
  );
}

/** What the licences of these pictures ask to be said. */
export function credits(pictures) {
  const each = new Map(
    pictures.filter((p) => p?.credit).map(({ credit }) => [credit.author, credit]),
  );
  const link = (href, text) =>
    href ? h("a", { href, target: "_blank", rel: "noreferrer" }, text) : text;
  return [...each.values()].map(({ author, address, licence, licence_address }) =>
    h(
      "p",
      { class: "credit quiet", key: author },
      link(address, author),
      ", ",
      link(licence_address, licence),
    ),
  );
}
