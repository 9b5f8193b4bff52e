// Where a list or a story is typed or opened, and where what is made of it is downloaded.

import { h } from "../lib/dom.js";
import { inLanguage } from "../lib/settings.js";
import { button, fileButton, form, reveal, submit } from "./controls.js";

/** `work` is lib/list.js or lib/story.js. `instead` stands in place of the text. */
export function writingForm(work, { id, label, help, example, accept, action, instead }) {
  const { state, change } = work;
  const start = () => {
    work.submit();
    reveal("review");
  };
  const tryExample = () => {
    change({ text: example });
    start();
  };
  const startOver = () =>
    confirm("Remove this text and your changes from this browser?") && work.startOver();
  const text = h("textarea", {
    id,
    class: "drop-here",
    rows: 5,
    required: true,
    placeholder: example,
    "aria-describedby": "writing-help",
    value: state.text,
    oninput: ({ target }) => change({ text: target.value }),
    ...inLanguage(),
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
        state.text || state.submitted
          ? button("Start over", startOver, { class: "link" })
          : button("Try an example", tryExample, { class: "link" }),
        fileButton("Open a file", ([file]) => work.openFile(file), { id: "file", accept }),
        submit(action),
      ),
    ),
  );
}

/** `formats` has a label for each suffix. */
export const downloadButtons = (work, formats, isReady, heading = "Download") =>
  h(
    "div",
    { class: "chips" },
    h("span", { class: "quiet" }, heading),
    Object.entries(formats).map(([format, label]) =>
      button(label, () => work.download(format), { disabled: !isReady }),
    ),
  );
