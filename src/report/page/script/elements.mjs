// Makes the page's elements. All text of the report goes through `make`, and so stays text.

/** @typedef {Node | string | false | null | undefined} Child */

/** Whether the details cover the list, in place of standing beside it. */
export const narrow = matchMedia("(max-width: 60rem)");

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {string} tag
 * @param {Record<string, unknown>} properties
 * @param {Child[]} children
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  fill(element, children);
  return element;
}

/** @param {HTMLElement} element @param {Child[]} children */
export function fill(element, children) {
  element.replaceChildren(...children.filter((child) => child !== false && child !== null && child !== undefined));
}

/** @param {number} number */
export const figure = (number) => number.toLocaleString("en");

/** @param {number} number @param {string} noun */
export const counted = (number, noun) => `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;

/** @param {string} status @param {string} label */
export const badge = (status, label = status) => make("span", { className: `badge ${status}` }, label);

/** @param {string[]} headings */
export const headingRow = (headings) => make("thead", {}, make("tr", {}, ...headings.map((text) => make("th", { scope: "col" }, text))));

/**
 * A command with a button that copies it.
 * @param {string} command
 */
export function copyable(command) {
  const code = make("code", {}, command);
  const onclick = () => {
    getSelection()?.selectAllChildren(code);
    // The newer clipboard interface is missing on a page that is served over plain HTTP, as CI artifacts may be.
    button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
  };
  const button = make("button", { className: "plain", onclick }, "Copy");
  return make("div", { className: "command" }, code, button);
}
