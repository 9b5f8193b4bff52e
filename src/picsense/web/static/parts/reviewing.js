// What Vocabulary and Story both say about their Lookups and their corrections.

import { h } from "../lib/dom.js";
import { ownPicture } from "../lib/own.js";
import { counted, number } from "../lib/wording.js";
import { button, notice, partial, progress } from "./controls.js";

function described({ picture, own, sense, means, word, negated }) {
  const chosen = picture === "none" ? "no picture" : picture;
  const parts = [own && (ownPicture(own)?.name ?? "your own picture"), chosen];
  const mark = negated !== undefined && (negated ? "crossed out" : "not crossed out");
  return [...parts, means || word || (sense && "another meaning"), mark].filter(Boolean).join(", ");
}

/** Names the corrections that are applied to nothing. `thing` is what one belongs to. */
export function unplacedNotes(corrections, forget, thing) {
  const item = (correction) => {
    const text = correction.text ?? correction.word;
    return h(
      "li",
      {},
      h("bdi", {}, text),
      `: ${described(correction.changes)} `,
      button("Forget", () => forget(correction), { class: "link", "aria-label": `Forget ${text}` }),
    );
  };
  return (
    corrections.length > 0 &&
    h(
      "div",
      { id: "unplaced", class: "notice", role: "status", key: "unplaced" },
      `Not applied: ${counted(corrections.length, "correction")} whose ${thing} is gone, has changed, or cannot be told from another. Each is kept until its ${thing} is back, or you forget it.`,
      h("ul", {}, corrections.map(item)),
    )
  );
}

/** It floats, so that nothing shifts as it goes. */
export const lookupProgress = (lookups, done, total, things) =>
  lookups.busy &&
  done < total &&
  h(
    "div",
    { class: "notice plain floating", key: "progress" },
    progress(`Finding pictures: ${number(done)} of ${number(total)} ${things}`, done, total),
  );

export function lookupNotes(lookups) {
  return [
    lookups.error &&
      h(
        "div",
        { class: "notice error row", role: "alert", key: "error" },
        lookups.error,
        button("Try again", () => lookups.refresh()),
      ),
    lookups.isPartial && partial(),
    lookups.isDated &&
      notice(
        "dated",
        h(
          "div",
          { class: "row" },
          "The folder has changed. The pictures that you have seen were left as they are.",
          button("Look again", () => lookups.again()),
        ),
      ),
  ];
}
