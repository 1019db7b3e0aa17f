// Making elements. Every string goes in as text, never as markup.

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

function byId(id) {
  return document.getElementById(id);
}

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

function element(tag, attributes, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function shape(tag, attributes, ...children) {
  return filled(document.createElementNS(SVG_NAMESPACE, tag), attributes, children);
}

function button(attributes, onClick, ...children) {
  const node = element("button", attributes, ...children);
  node.addEventListener("click", onClick);
  return node;
}

function russian(text) {
  return element("span", { lang: "ru" }, text);
}

function detail(text) {
  return element("small", {}, text);
}

const NUMBERS = new Intl.NumberFormat("en");

function counted(count, noun, plural = `${noun}s`) {
  return `${NUMBERS.format(count)} ${count === 1 ? noun : plural}`;
}

/** «3 names, 1 quotation» from counts by their nouns, less those that are zero. */
function countsText(counts) {
  return Object.entries(counts)
    .filter(([, count]) => count > 0)
    .map(([noun, count]) => counted(count, noun))
    .join(", ");
}

/** A list that has rows for its first items only, and a button that doubles their number. */
function pagedList(items, toRow, firstCount) {
  const rows = element("div", { class: "rows" });
  const more = button({ class: "more" }, showMore);

  function showUpTo(count) {
    for (const item of items.slice(rows.childElementCount, count)) {
      rows.append(toRow(item));
    }
    const left = items.length - rows.childElementCount;
    more.textContent = `${NUMBERS.format(left)} more`;
    more.hidden = left === 0;
  }

  function showMore() {
    const shown = rows.childElementCount;
    showUpTo(2 * shown);
    rows.children[shown].focus({ preventScroll: true });
  }

  showUpTo(firstCount);
  return element("div", {}, rows, more);
}
