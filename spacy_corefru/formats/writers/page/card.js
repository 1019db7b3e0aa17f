// A person's card.

const STRIP_BARS = 40;
const FIRST_WORDS = 8;
const FIRST_ROWS = 5;

function cardPart(className, heading, content) {
  return element("section", { class: className }, element("h3", {}, heading), content);
}

function cellList(person) {
  const pairs = person.cells.filter(([, value]) => value !== "");
  return element("dl", {}, ...pairs.flatMap(([label, value]) => [element("dt", {}, label), element("dd", {}, value)]));
}

function spellingItem([spelling, count]) {
  return element("span", { class: "word", tabindex: -1 }, russian(spelling), " ", detail(NUMBERS.format(count)));
}

function titleItem(title) {
  return element("span", { class: "word", tabindex: -1 }, russian(title));
}

/** A bar for each equal part of the whole text, as high as the person is frequent there. */
function strip(person) {
  const parts = Array.from({ length: STRIP_BARS }, () => []);
  for (const mark of person.marks) {
    parts[Math.floor((STRIP_BARS * positionOf(mark)) / totalLength)].push(mark);
  }
  const most = Math.max(...parts.map((marks) => marks.length));

  function bar(marks, index) {
    if (!marks.length) {
      return element("span", {});
    }
    const title = `${Math.round((100 * index) / STRIP_BARS)}% of the way in: ${counted(marks.length, "place")}`;
    return button({ title, style: `--share: ${marks.length / most}` }, () => goToPerson(person, marks[0]));
  }

  const ends = isFeed ? ["First document", "Last"] : ["Start", "End"];
  const bars = element("div", { class: "strip" }, ...parts.map(bar));
  return element("div", {}, bars, element("div", { class: "ends" }, ...ends.map(detail)));
}

function documentList(person) {
  const marksIn = new Map(person.articles.map((article) => [article, []]));
  for (const mark of person.marks) {
    marksIn.get(articleOf(mark)).push(mark);
  }

  function row([article, marks]) {
    const size = detail(counted(marks.length, "place"));
    return button({ class: "row" }, () => goToPerson(person, marks[0]), article.heading, size);
  }

  return pagedList([...marksIn], row, FIRST_ROWS);
}

function partnerList(person) {
  function row(tie) {
    return button({ class: "row" }, () => goToTie(tie), russian(partnerIn(tie, person).name), detail(tieCounts(tie)));
  }

  return pagedList(person.ties, row, FIRST_ROWS);
}

function quotationList(person, tags) {
  function row(tag) {
    const notes = [tag.classList.contains("reported") && "reported speech", isFeed && articleOf(tag).heading];
    const note = detail(notes.filter(Boolean).join(" · "));
    return button({ class: "row" }, () => goToPerson(person, tag), russian(tag.dataset.words), note);
  }

  return pagedList(tags, row, FIRST_ROWS);
}

function showCard(person) {
  const tags = person.marks.filter(isTag);
  const parts = [
    element("h2", { lang: "ru" }, person.name),
    detail(countsText(countsOf(person))),
    person.cells.length && cardPart("cells", "On your list", cellList(person)),
    cardPart("spellings", "Goes by", pagedList(person.spellings, spellingItem, FIRST_WORDS)),
    person.titles.length && cardPart("titles", "Titles", pagedList(person.titles, titleItem, FIRST_WORDS)),
    cardPart("places", "Where in the text", strip(person)),
    isFeed && cardPart("documents", "Documents", documentList(person)),
    tags.length && cardPart("quotations", "What they said", quotationList(person, tags)),
    person.ties.length && cardPart("partners", "Most often with", partnerList(person)),
  ];
  byId("card").replaceChildren(element("div", { class: colourClass(person) }, ...parts.filter(Boolean)));
}
