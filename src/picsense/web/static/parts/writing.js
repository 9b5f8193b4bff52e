// Where a list or a story is typed or opened, and where what is made of it is downloaded.

import { isBlank } from "../lib/desk.js";
import { h } from "../lib/dom.js";
import { opening } from "../lib/opening.js";
import { print } from "../lib/printing.js";
import { inLanguage } from "../lib/settings.js";
import { button, form, reveal, submit } from "./controls.js";

/** `work` is lib/list.js or lib/story.js. `instead` stands in place of the text. */
export function writingForm(work, { id, label, help, example, action, instead }) {
  const { state, change, desk } = work;
  const start = () => {
    opening.clear();
    work.submit();
    reveal("review");
  };
  const tryExample = () => {
    change({ text: example, lang: "en" });
    start();
  };
  const text = h("textarea", {
    id,
    class: "drop-here",
    rows: 5,
    required: true,
    placeholder: example,
    "aria-describedby": "writing-help",
    value: state.text,
    oninput: ({ target }) => change({ text: target.value }),
    ...inLanguage(desk.settings.lang),
  });
  return form(
    start,
    {},
    h("label", { class: "prompt", for: id }, label),
    instead || text,
    h(
      "div",
      { class: "row below", key: "below" },
      h("p", { id: "writing-help", class: "quiet" }, help),
      h(
        "div",
        { class: "chips" },
        isBlank(state) && button("Try an example", tryExample, { class: "link" }),
        submit(action),
      ),
    ),
  );
}

/** `download(format, deliver)` makes a file. `formats` has a label for each suffix. */
export function outputButtons(download, formats, isReady) {
  const making = (label, format, deliver) =>
    button(label, () => download(format, deliver), { disabled: !isReady, key: format });
  return [
    h(
      "div",
      { class: "chips" },
      making("Print", "html", print),
      making("Save as a file", "picsense"),
    ),
    h(
      "div",
      { class: "chips whole" },
      h("span", { class: "quiet" }, "Download"),
      Object.entries(formats).map(([format, label]) => making(label, format)),
    ),
  ];
}
