// The list of the cast, and its filter.

const FIRST_PEOPLE = 60;
const TITLES_IN_A_ROW = 2;

function folded(text) {
  return text.toLowerCase().replaceAll("ё", "е");
}

function searchedText(person) {
  const spellings = person.spellings.map(([spelling]) => spelling);
  const cells = person.cells.map(([, value]) => value);
  person.searchedText ??= folded([person.name, ...spellings, ...person.titles, ...cells].join("\n"));
  return person.searchedText;
}

/** How much of the text is a person's, by the kinds that `countsText` names. */
function countsOf(person) {
  const counts = { document: isFeed ? person.articles.length : 0, name: 0, pronoun: 0, description: 0, quotation: 0 };
  for (const mark of person.marks) {
    const kind = ["name", "pronoun"].find((className) => mark.classList.contains(className));
    counts[kind ?? (isTag(mark) ? "quotation" : "description")] += 1;
  }
  return counts;
}

function personRow(person) {
  const counts = countsOf(person);
  const titles = person.titles.slice(0, TITLES_IN_A_ROW).join(", ");
  return button(
    { class: `row person ${colourClass(person)}` },
    () => goToPerson(person),
    element("b", { lang: "ru" }, isFeed ? person.name : `${person.rank + 1}. ${person.name}`),
    element("small", { class: "titles", lang: "ru" }, titles),
    detail(countsText({ document: counts.document, name: counts.name, quotation: counts.quotation })),
  );
}

/** List the people who have every word of the filter in a name, a title or a cell of the user's list. */
function showCast(firstCount = FIRST_PEOPLE) {
  const words = folded(byId("filter").value).split(/\s+/).filter(Boolean);
  const matches = people.filter((person) => words.every((word) => searchedText(person).includes(word)));
  const size = counted(people.length, "person", "people");
  const everyone = isFeed ? `${size} in ${counted(articles.length, "document")}` : size;
  byId("cast-size").textContent = words.length ? `${NUMBERS.format(matches.length)} of ${size}` : everyone;
  byId("people").replaceChildren(pagedList(matches, personRow, firstCount));
}
