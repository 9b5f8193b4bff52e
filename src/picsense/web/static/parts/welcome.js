// Tells a new visitor which screen is for whom.

import { h } from "../lib/dom.js";
import { keep, recall } from "../lib/kept.js";
import { button } from "./controls.js";

const state = recall("welcome", { isRead: false });

/** It goes once the user has been to another screen, or says so. */
export const dismissWelcome = () => keep("welcome", Object.assign(state, { isRead: true }));

export function welcome(screens) {
  const item = ({ title, address, audience, purpose }) =>
    h(
      "li",
      { key: title },
      button(audience, () => location.assign(address()), { class: "link" }),
      h("p", { class: "quiet" }, `${title}: ${purpose}`),
    );
  return (
    !state.isRead &&
    screens.length > 1 &&
    h(
      "section",
      { id: "welcome", class: "notice plain", "aria-labelledby": "welcome-title" },
      h(
        "div",
        { class: "row" },
        h("h2", { id: "welcome-title" }, "Where to begin"),
        button("Hide this", dismissWelcome, { class: "link" }),
      ),
      h("ul", {}, screens.map(item)),
    )
  );
}
