// What Vocabulary and Story both say about their Lookups and their corrections.

import { h } from "../lib/dom.js";
import { ownPicture } from "../lib/own.js";
import { counted, number } from "../lib/wording.js";
import { button, notice, partial, progress } from "./controls.js";

function described({ picture, own, sense, means }) {
  const chosen = picture === "none" ? "no picture" : picture;
  const parts = [own && (ownPicture(own)?.name ?? "your own picture"), chosen];
  return [...parts, means || (sense && "another meaning")].filter(Boolean).join(", ");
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

export function lookupNotes(lookups, done, total, things) {
  return [
    lookups.error &&
      h(
        "div",
        { class: "notice error row", role: "alert", key: "error" },
        lookups.error,
        button("Try again", () => lookups.refresh()),
      ),
    lookups.busy &&
      done < total &&
      progress(`Finding pictures: ${number(done)} of ${number(total)} ${things}`, done, total),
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
