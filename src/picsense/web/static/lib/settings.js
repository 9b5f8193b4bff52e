// The language and the method of Rank, Search and Sort. A document has its own.

import { keep, recall } from "./kept.js";
import { server } from "./server.js";

export const settings = recall("settings", { lang: "", method: "" });

/** An address or a file may be old or mistyped, so what the server lacks is not taken. */
export function offered({ lang, method }) {
  const { languages, methods } = server.status;
  const browsers = navigator.languages.map((tag) => tag.split("-")[0]);
  return {
    lang: [lang, ...browsers].find((each) => languages.includes(each)) ?? "en",
    method: methods.slice(1).includes(method) ? method : "",
  };
}

export function changeSettings({ lang = settings.lang, method = settings.method }) {
  keep("settings", Object.assign(settings, offered({ lang, method })));
}

export const languageName = (code) => server.status.language_names[code]?.[0] ?? code;

/** Attributes for an element that holds the user's own words. */
export const inLanguage = (lang = settings.lang) => ({
  lang,
  dir: server.status.right_to_left.includes(lang) ? "rtl" : "auto",
});
