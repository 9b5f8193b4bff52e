// Requests. Every failure becomes an Error whose message is fit to show.

import { chosenSets } from "./symbols.js";
import { inPageTerms } from "./wording.js";

async function call(path, options) {
  const address = new URL(path, location);
  for (const name of chosenSets()) address.searchParams.append("symbol_set", name);
  const response = await fetch(address, options).catch((error) => {
    throw options.signal?.aborted ? error : new Error(NO_ANSWER);
  });
  if (response.ok) return response;
  if (response.status === 401) throw new Error("picsense asks for its token. Reload the page.");
  const { detail } = await response.json().catch(() => ({}));
  throw new Error(
    inPageTerms(detail ?? `The request failed: ${response.status} ${response.statusText}.`),
  );
}

export const NO_ANSWER = "picsense does not answer. Is it still running?";

export const download = async (path) => (await call(path, {})).blob();

export const get = async (path, query, signal) =>
  (await call(`${path}?${new URLSearchParams(query)}`, { signal })).json();

export async function post(path, value, signal) {
  const headers = { "Content-Type": "application/json" };
  return (
    await call(path, { method: "POST", headers, body: JSON.stringify(value), signal })
  ).json();
}

/** As a form. A list is sent as one field for each item. Returns the response. */
export function send(path, fields, signal) {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) {
    for (const each of [value].flat()) body.append(name, each);
  }
  return call(path, { method: "POST", body, signal });
}

export const asFile = (value, name) => new File([JSON.stringify(value)], name);
