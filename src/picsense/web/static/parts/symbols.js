// The choice of symbol set, and what a user should know of ARASAAC.

import { h, redraw } from "../lib/dom.js";
import { server } from "../lib/server.js";
import { chooseSymbolSets, chosenSets } from "../lib/symbols.js";
import { button, labelled, select } from "./controls.js";

const CHOICES = [
  ["mulberry", "Mulberry"],
  ["arasaac", "ARASAAC"],
  ["arasaac,mulberry", "ARASAAC, then Mulberry"],
  ["mulberry,arasaac", "Mulberry, then ARASAAC"],
];

const inUse = () => server.status.folder?.symbol_sets ?? [];

function choose(value) {
  chooseSymbolSets(value.split(",").filter(Boolean));
  redraw();
}

export function symbolsChoice() {
  const choices = [["", "Default"], ...CHOICES];
  return labelled("Symbols", select(chosenSets().join(), choices, choose, { id: "symbols" }));
}

export const symbolsNote = () =>
  inUse().includes("arasaac") &&
  h(
    "p",
    { id: "symbols-note", class: "notice plain" },
    "ARASAAC is for non-commercial use only. Each pictogram that is shown is fetched from ",
    "arasaac.org by its number; your words are not sent.",
  );

/** Where Mulberry has left many of `count` words `empty`. */
export const largerSetHint = (empty, count) =>
  inUse().join() === "mulberry" &&
  empty >= Math.max(3, count / 4) &&
  h(
    "p",
    { id: "larger-set", class: "notice plain row" },
    "ARASAAC has four times as many symbols as Mulberry, for non-commercial use only.",
    button("Use ARASAAC", () => choose("arasaac")),
  );
