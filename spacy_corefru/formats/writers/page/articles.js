// What the articles gain once the cast is known: colours, numbers, a key to those, and the list of other chains.

const FIRST_KEY_ENTRIES = 12;
const FIRST_CHAINS = 30;

/** By person, their number in the article and their classes. Minor people borrow the colours that are free there. */
function looksIn(article) {
  const taken = new Set(article.cast.filter(isLeading).map((person) => person.rank));
  const free = [...Array(LEADING_PEOPLE).keys()].filter((colour) => !taken.has(colour));
  const looks = new Map();
  for (const person of article.cast) {
    const borrowed = !isLeading(person) && free.length ? ` colour-${free.shift()}` : "";
    looks.set(person, { number: looks.size + 1, classes: colourClass(person) + borrowed });
  }
  return looks;
}

function paintMarks(article, looks) {
  for (const mark of article.node.querySelectorAll("[data-p]")) {
    const look = looks.get(article.persons[mark.getAttribute("data-p")]);
    if (look) {
      mark.className += ` ${look.classes}`;
      mark.setAttribute("data-number", look.number);
    } else if (isTag(mark)) {
      mark.remove();
    } else {
      mark.removeAttribute("data-p");
    }
  }
}

function keyTo(article, looks, firstCount) {
  function entry(person) {
    const { number, classes } = looks.get(person);
    const firstMark = () => person.marks.find((mark) => article.node.contains(mark));
    return button({ class: classes, lang: "ru" }, () => goToPerson(person, firstMark()), `${number}. ${person.name}`);
  }

  return element("div", { class: "key" }, pagedList(article.cast, entry, firstCount));
}

function showWholeKey(article) {
  if (article.cast.length > FIRST_KEY_ENTRIES) {
    article.node.querySelector(".key").replaceWith(keyTo(article, looksIn(article), article.cast.length));
  }
}

/** The article's chains that are no person of the cast, by their indexes. They are read when first wanted. */
function chainsOf(article) {
  if (!article.chains) {
    article.chains = JSON.parse(article.node.dataset.chains).map((name) => ({ name, article, marks: [] }));
    for (const mark of article.node.querySelectorAll("[data-c]")) {
      article.chains[mark.dataset.c].marks.push(mark);
    }
  }
  return article.chains;
}

function chainRow(chain) {
  const size = detail(counted(chain.marks.length, "mention"));
  return button({ class: "row" }, () => goToChain(chain), russian(chain.name), size);
}

function chainList(article) {
  const list = element("details", { class: "chains" }, element("summary", {}, "Other chains"));

  function fill() {
    const marked = chainsOf(article).filter((chain) => chain.marks.length > 0);
    marked.sort((one, other) => other.marks.length - one.marks.length);
    list.append(pagedList(marked, chainRow, FIRST_CHAINS));
  }

  list.addEventListener("toggle", fill, { once: true });
  return list;
}

function dressArticle(article) {
  const looks = looksIn(article);
  const header = article.node.querySelector("header");
  paintMarks(article, looks);
  if (isFeed && article.cast.length) {
    header.append(keyTo(article, looks, FIRST_KEY_ENTRIES));
  }
  if (article.node.dataset.chains !== "[]") {
    (isFeed ? header : byId("cast")).append(chainList(article));
  }
}

/** Hide the articles of a feed but for these, which `reason` describes. With no arguments, show all. */
function showOnly(wanted = articles, reason = "") {
  const shown = new Set(wanted);
  for (const article of articles) {
    article.node.hidden = !shown.has(article);
  }
  byId("shown").hidden = !isFeed || !reason;
  byId("shown").textContent = `${NUMBERS.format(shown.size)} of ${counted(articles.length, "document")}: ${reason}`;
}
