"use strict";
// The page is built from the JSON beside the script. The program's text only ever goes into text
// nodes, so no name in it can become markup.
const report = JSON.parse(document.getElementById("data").textContent);

// html makes an element. Children may be nested in arrays, and those that are false or empty are skipped.
function html(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "style") Object.assign(node.style, value); // the policy forbids the attribute
    else node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}

const number = (n) => n.toLocaleString("en-US");

const plural = (n, one, many) => `${number(n)} ${n === 1 ? one : many}`;

const soft = (...children) => html("p", { class: "soft" }, children);

const tag = (text, title = "") => html("span", { class: "tag", title }, text);

// sentence sets the quoted names of a message as code.
function sentence(text) {
  const parts = text.split(/(?<!\w)'([^']+)'(?!\w)/);
  return parts.map((part, i) => (i % 2 ? html("code", { class: "name" }, part) : part));
}

const verdictSigns = { safe: "\u2713", unsafe: "\u2715", unknown: "?" };

// verdict shows a verdict by a sign and a word, since not everyone can tell the colours apart.
function verdict(name, prefix = "") {
  return html("span", { class: `verdict ${name}` },
    html("span", { class: "sign", "aria-hidden": "true" }, verdictSigns[name]), prefix, name);
}

// cutNote says that the report left out the end of a list.
function cutNote(list, what, flags = "--all lists") {
  const shown = list.items.length;
  return shown < list.total && html("p", { class: "soft cut" },
    `This page has the first ${number(shown)} of ${number(list.total)} ${what}. ${flags} them all.`);
}

// notes lists sentences with their places.
function notes(list, what) {
  const item = (note) => html("li", {}, sentence(note.message), " ", html("span", { class: "where" }, note.where));
  return [html("ul", { class: "notes" }, list.items.map(item)), cutNote(list, what)];
}

// card makes a box that opens. Its body is built when it first does, which keeps a long report quick.
function card(id, className, heading, buildBody) {
  const node = html("details", { class: `card ${className}`, id }, html("summary", {}, heading));
  node.addEventListener("toggle", () => {
    node.append(html("div", { class: "body" }, buildBody(), soft(html("a", { href: `#${id}` }, "Link to this"))));
    scrollToMarks(node);
  }, { once: true });
  keepAddress(node);
  return node;
}

// searchText returns all the strings in some data, for the filter to search.
function searchText(data) {
  if (typeof data === "string") return data.toLowerCase();
  if (data === null || typeof data !== "object") return "";
  const shown = Object.entries(data).filter(([key]) => key !== "id");
  return shown.map(([, value]) => searchText(value)).join("\n");
}

// matchesSearch reports whether text has every word that was typed into a search box.
function matchesSearch(input, text) {
  return input.value.toLowerCase().split(/\s+/).every((word) => text.includes(word));
}

function select(id, label, options) {
  return html("select", { id, "aria-label": label }, options.map(([value, text]) => html("option", { value }, text)));
}
