// The address holds the tab, the filter and the open cell, so it can be reloaded and sent.

import { make } from "./elements.mjs";
import { nameOf, placesNear } from "./report.mjs";

/** @import {Child} from "./elements.mjs" */
/** @import {Place} from "./report.mjs" */
/** @typedef {"tab" | "q" | "show" | "cell"} Setting */

/** It sends "leave" before each step of the reader's, and after it "cell" or "list" for what has changed. */
export const steps = new EventTarget();

/** @param {Setting} key */
export const setting = (key) => new URLSearchParams(location.hash.slice(1)).get(key) ?? "";

/** @param {Partial<Record<Setting, string>>} settings @param {"pushState" | "replaceState"} how */
export function go(settings, how = "pushState") {
  const next = new URLSearchParams(location.hash.slice(1));
  for (const [key, value] of Object.entries(settings)) {
    if (value) next.set(key, value);
    else next.delete(key);
  }
  steps.dispatchEvent(new Event("leave"));
  history[how]({ entry: Math.random() }, "", `#${next}`);
  steps.dispatchEvent(new Event("cell" in settings ? "cell" : "list"));
}

/** The cell that the address names, if the report has it. */
export function openPlace() {
  const wanted = setting("cell");
  return wanted ? placesNear(wanted).find((place) => nameOf(place) === wanted) : undefined;
}

/** @param {Place} place @param {string} className @param {Child[]} children */
export function cellButton(place, className, ...children) {
  const button = make("button", { className, onclick: () => go({ cell: nameOf(place) }) }, ...children);
  button.dataset.key = String(place);
  return button;
}
