// What the reader's clicks and keys do, and the start of the page.

const tabs = [...document.querySelectorAll("[data-view]")];

let view = "cast";
/** The person whose card and ties the panel shows, if any. */
let subject = null;

function showView(name) {
  const hadFocus = byId(view).contains(document.activeElement);
  view = name;
  for (const tab of tabs) {
    tab.setAttribute("aria-pressed", tab.dataset.view === view);
    byId(tab.dataset.view).hidden = tab.dataset.view !== view;
  }
  if (hadFocus && view === "card") {
    byId("card").focus({ preventScroll: true });
  }
}

/** On a phone the panel can be folded down to its tabs. */
function setFolded(isFolded) {
  const mark = currentMark();
  const wasInView = mark && isInView(mark);
  document.body.classList.toggle("folded", isFolded);
  byId("fold").textContent = isFolded ? "Show" : "Hide";
  byId("fold").setAttribute("aria-expanded", !isFolded);
  if (wasInView && !isInView(mark)) {
    bringIntoView(mark);
  }
}

function setSubject(person) {
  if (view !== "network") {
    showView(person ? "card" : "cast");
  }
  if (person === subject) {
    return;
  }
  subject = person;
  document.querySelector("[data-view=card]").disabled = !person;
  document.body.classList.toggle("has-card", Boolean(person));
  showNetwork(person);
  if (person) {
    showCard(person);
    byId("card").scrollTop = 0;
  }
}

/** Follow the trail that `makeTrail` gives of a person, a tie or a chain, unless it is being followed. */
function follow(owner, makeTrail) {
  if (trail?.owner !== owner) {
    setTrail(makeTrail(owner));
  }
  markTie(owner);
}

function choosePerson(person) {
  setSubject(person);
  follow(person, trailOfPerson);
}

function chooseChain(chain) {
  setSubject(null);
  follow(chain, trailOfMarks);
}

function chooseNothing() {
  setSubject(null);
  setTrail(null);
  markTie(null);
}

/** Go to this mark of a person or, with none, to their next. */
function goToPerson(person, mark) {
  choosePerson(person);
  if (mark) {
    pointAt(mark);
    bringIntoView(mark);
  } else {
    step(1);
  }
}

function goToChain(chain) {
  chooseChain(chain);
  step(1);
}

function goToTie(tie) {
  follow(tie, trailOfTie);
  step(1);
}

function chooseMark(mark) {
  const article = articleOf(mark);
  if ("p" in mark.dataset) {
    choosePerson(article.persons[mark.dataset.p]);
  } else if ("c" in mark.dataset) {
    chooseChain(chainsOf(article)[mark.dataset.c]);
  } else {
    chooseNothing();
  }
  pointAt(mark);
}

function clear() {
  const mark = currentMark();
  keepingInPlace(mark && isInView(mark) ? mark : firstInView(), chooseNothing);
}

function onTextClick(event) {
  const mark = event.target.closest(".m, .speaker");
  if (mark) {
    keepingInPlace(mark, () => chooseMark(mark));
  }
}

function onKey(event) {
  const hasModifier = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  if (hasModifier || event.target === byId("filter")) {
    return;
  }
  if (event.key === "Escape") {
    clear();
  } else if (trail && (event.key === "ArrowRight" || event.key === "ArrowLeft")) {
    event.preventDefault();
    step(event.key === "ArrowRight" ? 1 : -1);
  }
}

/** On paper nothing can be unfolded, so the lists that give the numbers in the text are shown whole. */
function explainEveryNumber() {
  if (isFeed) {
    articles.forEach(showWholeKey);
  } else {
    showCast(people.length);
  }
}

for (const tab of tabs) {
  tab.addEventListener("click", () => {
    showView(tab.dataset.view);
    setFolded(false);
  });
}
byId("fold").addEventListener("click", () => setFolded(!document.body.classList.contains("folded")));
byId("previous").addEventListener("click", () => step(-1));
byId("next").addEventListener("click", () => step(1));
byId("clear").addEventListener("click", clear);
byId("filter").addEventListener("input", () => {
  showCast();
  byId("cast").scrollTop = 0;
});
document.querySelector("main").addEventListener("click", onTextClick);
document.addEventListener("keydown", onKey);
addEventListener("beforeprint", explainEveryNumber);

if (articles.length === 1) {
  document.title = articles[0].heading;
}
byId("printed-title").textContent = document.title;
articles.forEach(dressArticle);
showCast();
showNetwork(null);
showView("cast");
byId("panel").hidden = false;
byId("bar").hidden = false;
