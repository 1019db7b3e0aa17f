// The trail: the places that the arrows step through. It is that of a person, of a tie or of another chain.
//
// A trail has the `owner` whose it is, a `label`, the marks that are `lit`, and its `stops`. A stop is a `mark`, with
// the `partner` that is pointed out beside it, if any. A feed shows only the trail's `articles`, if it has such.

const HELP = byId("status").textContent;

let trail = null;
let stopIndex = -1;
let pointedOut = [];

function trailOfMarks(owner) {
  return { owner, label: owner.name, lit: owner.marks, stops: owner.marks.map((mark) => ({ mark })) };
}

function trailOfPerson(person) {
  return { ...trailOfMarks(person), articles: person.articles };
}

function trailOfTie(tie) {
  const lit = [...tie.one.marks, ...tie.other.marks];
  const names = new Map();
  const tags = new Map();
  for (const mark of lit) {
    (isTag(mark) ? tags : names).set(positionOf(mark), mark);
  }
  const meetings = tie.together.map(([index, earlier, later]) => ({
    mark: names.get(articles[index].start + later),
    partner: names.get(articles[index].start + earlier),
  }));
  const speeches = tie.speaking.map(([index, start]) => ({ mark: tags.get(articles[index].start + start) }));
  const stops = [...meetings, ...speeches].filter((stop) => stop.mark);
  stops.sort((one, other) => positionOf(one.mark) - positionOf(other.mark));
  return { owner: tie, label: tieName(tie), lit, stops, articles: stops.map((stop) => articleOf(stop.mark)) };
}

function stopPointing() {
  for (const mark of pointedOut) {
    mark.classList.remove("current", "antecedent", "partner");
  }
  pointedOut = [];
}

/** Follow this trail from its start, or none if it is null. */
function setTrail(newTrail) {
  stopPointing();
  trail?.lit.forEach((mark) => mark.classList.remove("lit"));
  trail = newTrail;
  stopIndex = -1;
  trail?.lit.forEach((mark) => mark.classList.add("lit"));
  document.querySelector("main").classList.toggle("choosing", trail !== null);
  showOnly(trail?.articles, trail?.articles && trail.label);
  for (const id of ["previous", "next", "clear"]) {
    byId(id).disabled = trail === null;
  }
  byId("status").textContent = HELP;
}

function antecedentsOf(mark) {
  const starts = mark.dataset.a?.split(" ") ?? [];
  return starts.map((start) => articleOf(mark).node.querySelector(`.m[data-s="${start}"]`)).filter(Boolean);
}

function pointOut(mark, className) {
  mark.classList.add(className);
  pointedOut.push(mark);
}

/** Make a mark the current one, and say in the bar what it is. It is the stop of this index, or none if that is -1. */
function pointAt(mark, index = trail?.stops.findIndex((stop) => stop.mark === mark) ?? -1) {
  stopPointing();
  stopIndex = index;
  pointOut(mark, "current");
  antecedentsOf(mark).forEach((antecedent) => pointOut(antecedent, "antecedent"));
  const stop = trail?.stops[index];
  if (stop?.partner) {
    pointOut(stop.partner, "partner");
  }
  const place = stop && `${trail.label}: ${index + 1} of ${trail.stops.length}`;
  byId("status").textContent = [place, mark.title].filter(Boolean).join(" · ") || HELP;
  byId("clear").disabled = false;
}

function currentMark() {
  return pointedOut[0];
}

/** Go to the next stop, or with -1 to the previous. The ends are joined. */
function step(direction) {
  const count = trail?.stops.length;
  if (!count) {
    return;
  }
  const index = (stopIndex + direction + count) % count;
  pointAt(trail.stops[index].mark, index);
  bringIntoView(currentMark());
}
