// The people, articles and ties of the page, from its data and its marks.

/** So many of the cast have a colour of their own. `colours.css` has a class for each. */
const LEADING_PEOPLE = 10;

const data = JSON.parse(byId("data").textContent);

/** In order of rank. Marks and articles are in text order, and ties go from the heaviest. */
const people = data.people.map((person, rank) => ({ ...person, rank, marks: [], articles: [], ties: [] }));

const articles = [];
const articleOfNode = new Map();
let totalLength = 0;

for (const node of document.querySelectorAll("article")) {
  const index = articles.length;
  // Two persons of a document may be one of the cast, and one who is left out of it is null.
  const persons = data.ranks[index].map((rank) => (rank === null ? null : people[rank]));
  const cast = [...new Set(persons)].filter(Boolean).sort((one, other) => one.rank - other.rank);
  const heading = node.querySelector("h1").textContent;
  const article = { node, index, heading, persons, cast, start: totalLength };
  articles.push(article);
  articleOfNode.set(node, article);
  totalLength += Number(node.dataset.length);
  for (const person of cast) {
    person.articles.push(article);
  }
  for (const mark of node.querySelectorAll("[data-p]")) {
    persons[mark.getAttribute("data-p")]?.marks.push(mark);
  }
}

const isFeed = articles.length > 1;

/** The heaviest first. Of a tie's two people, `one` has the lower rank. */
const ties = data.ties.map(([one, other, together, speaking]) => ({
  one: people[one],
  other: people[other],
  together,
  speaking,
  weight: together.length + speaking.length,
}));

for (const tie of ties) {
  tie.one.ties.push(tie);
  tie.other.ties.push(tie);
}

function articleOf(mark) {
  return articleOfNode.get(mark.closest("article"));
}

/** Where a mark starts, among the characters of all the articles. */
function positionOf(mark) {
  return articleOf(mark).start + Number(mark.dataset.s);
}

function isTag(mark) {
  return mark.classList.contains("speaker");
}

function isLeading(person) {
  return person.rank < LEADING_PEOPLE;
}

function colourClass(person) {
  return isLeading(person) ? `leading colour-${person.rank}` : "minor";
}

function usualName(person) {
  return person.spellings[0][0];
}

function isIn(tie, person) {
  return tie.one === person || tie.other === person;
}

function partnerIn(tie, person) {
  return tie.one === person ? tie.other : tie.one;
}

function tieCounts(tie) {
  const together = tie.together.length ? `together ${counted(tie.together.length, "time")}` : "";
  const speaking = tie.speaking.length ? `speaking ${counted(tie.speaking.length, "time")}` : "";
  return [together, speaking].filter(Boolean).join(", ");
}

function tieName(tie) {
  return `${tie.one.name} and ${tie.other.name}`;
}
