// Elements are only ever made here, from text nodes, so no name in the repository can become markup.

const byId = (id) => document.getElementById(id);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

function html(tag, attributes, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function svg(tag, attributes, ...children) {
  return filled(document.createElementNS(byId("arrows").namespaceURI, tag), attributes, children);
}

function refill(element, ...children) {
  element.replaceChildren();
  filled(element, {}, children);
}

const figure = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;
const muted = (text) => html("span", { class: "muted" }, text);
const remark = (...content) => html("p", { class: "muted" }, content);
const withCode = (sentence) => sentence.split("`").map((part, index) => (index % 2 ? html("code", {}, part) : part));
const heading = (text, attributes) => html("h1", { tabindex: -1, ...attributes }, text);
const isNarrow = () => matchMedia("(max-width: 900px)").matches;

function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

// The first few items, and a button for more: a list may have thousands.
function paged(items, render, first = 8) {
  const rest = items.slice(first);
  const more = html("button", { class: "more", type: "button" }, `${figure(rest.length)} more`);
  more.onclick = () => {
    const next = paged(rest, render, 100);
    more.replaceWith(...next);
    const target = next[0].matches("a") ? next[0] : (next[0].querySelector("a, summary") ?? next[0]);
    if (target.tabIndex < 0) target.tabIndex = -1;
    target.focus({ preventScroll: true });
  };
  return [...items.slice(0, first).map(render), ...(rest.length ? [more] : [])];
}

function section(title, items, render, first) {
  return items.length > 0 && [html("h2", {}, `${title} \u00b7 ${figure(items.length)}`), paged(items, render, first)];
}

function row(item, text, note) {
  return html("a", { class: "row", href: addressOf(item) }, html("span", {}, text), muted(note));
}

function place({ file, line, note }) {
  const href = addressOf(definitionAt(file, line) ?? file);
  return html("a", { class: "place", href }, html("code", {}, `${file.name}:${line}`), muted(note));
}

function pointing(element, item) {
  element.onmouseenter = () => spotlight(item);
  element.addEventListener("focusin", () => spotlight(item));
  element.onmouseleave = () => spotlight();
  element.addEventListener("focusout", () => spotlight());
  return element;
}
