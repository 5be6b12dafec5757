// @ts-check
// Building elements, and bringing those on the screen up to date. Text only ever becomes a text node.
"use strict";

/** @typedef {Node | string | false | null | undefined} Part */
/** @typedef {Part | (Part | Part[])[]} Content */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: Event) => void)>} Attributes */

const SVG_TAGS = new Set(["svg", "g", "path", "rect", "line", "circle", "text", "title"]);
const HANDLERS = ["onclick", "onchange", "onkeydown"];

/**
 * @param {string} selector A tag and its classes, such as `ul.legend`.
 * @param {Attributes} [attributes] Those that are false or missing are left out.
 * @param {Content[]} content
 * @returns {Element}
 */
function el(selector, attributes = {}, ...content) {
  const [tag, ...classes] = selector.split(".");
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const key in attributes) {
    const value = attributes[key];
    if (typeof value === "function") Reflect.set(element, key, value);
    else if (key === "class") classes.push(String(value || ""));
    else if (value !== false && value !== null && value !== undefined) element.setAttribute(key, String(value));
  }
  if (classes.length > 0) element.setAttribute("class", classes.join(" ").trim());
  appendAll(element, content);
  return element;
}

/**
 * @param {Element} element
 * @param {Content[]} content
 */
function appendAll(element, content) {
  for (const part of content) {
    if (Array.isArray(part)) appendAll(element, part);
    else if (part) element.append(part);
  }
}

/**
 * Makes the children of `old` like those of `fresh`. It keeps the elements that it can, and with them the focus, the
 * scroll positions and whatever the reader has unfolded.
 * @param {Node} old
 * @param {Node} fresh
 */
function patchChildren(old, fresh) {
  let kept = old.firstChild;
  for (let node = fresh.firstChild; node || kept; ) {
    const [nextKept, nextNode] = [kept?.nextSibling ?? null, node?.nextSibling ?? null];
    if (!node) kept?.remove();
    else if (!kept) old.appendChild(node);
    else if (kept.nodeName !== node.nodeName) kept.replaceWith(node);
    else if (kept instanceof Element && node instanceof Element) patchElement(kept, node);
    else if (kept.nodeValue !== node.nodeValue) kept.nodeValue = node.nodeValue;
    [kept, node] = [nextKept, nextNode];
  }
}

/**
 * @param {Element} old
 * @param {Element} fresh
 */
function patchElement(old, fresh) {
  for (const key of old.getAttributeNames()) if (key !== "open" && !fresh.hasAttribute(key)) old.removeAttribute(key);
  for (const key of fresh.getAttributeNames()) {
    const value = fresh.getAttribute(key) ?? "";
    if (key !== "open" && old.getAttribute(key) !== value) old.setAttribute(key, value);
  }
  for (const key of HANDLERS) if (Reflect.get(old, key) !== Reflect.get(fresh, key)) Reflect.set(old, key, Reflect.get(fresh, key));
  const chosen = fresh instanceof HTMLSelectElement && fresh.value;
  patchChildren(old, fresh);
  if (old instanceof HTMLSelectElement && chosen !== false) old.value = chosen;
}
