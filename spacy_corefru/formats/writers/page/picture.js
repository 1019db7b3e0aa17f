// The picture of who appears or speaks with whom. People stand on an oval, each on a row of their own for the name.

const MOST_DRAWN_PEOPLE = 14;
const MOST_DRAWN_TIES = 26;
const FIRST_TIES = 10;
const PICTURE_WIDTH = 400;
const ROW_HEIGHT = 44;
const OVAL_RADIUS = 92;
const LABEL_GAP = 14;
const ONE_LINE_LETTERS = 11;
const MOST_LINE_LETTERS = 13;
/** How far a line bends towards the centre, from 0 to 1. */
const BEND = 0.3;
/** A tie is drawn at the full width only from this weight, so that a single meeting is a thin line. */
const LEAST_FULL_WEIGHT = 10;
const CLICK_DISTANCE = 14;

/** The person with their closest partners or, with no person, the foremost of the cast who have ties to each other. */
function peopleToDraw(subject) {
  const drawn = new Set(subject ? [subject] : []);
  const candidates = subject?.ties ?? [...ties].sort((first, second) => first.other.rank - second.other.rank);
  for (const tie of candidates) {
    const added = [tie.one, tie.other].filter((person) => !drawn.has(person));
    if (drawn.size + added.length <= MOST_DRAWN_PEOPLE) {
      added.forEach((person) => drawn.add(person));
    }
  }
  return drawn;
}

/** Of the ties among these people, each person's heaviest and then the heaviest of the rest. They stay in order. */
function tiesToDraw(drawnPeople, candidates) {
  const within = candidates.filter((tie) => drawnPeople.has(tie.one) && drawnPeople.has(tie.other));
  const drawn = new Set([...drawnPeople].map((person) => within.find((tie) => isIn(tie, person))));
  for (const tie of within) {
    if (drawn.size < MOST_DRAWN_TIES) {
      drawn.add(tie);
    }
  }
  return within.filter((tie) => drawn.has(tie));
}

/** An order in which each person follows a close partner, so that circles of people stay together. */
function seatingOrder(drawnPeople, drawnTies) {
  const seated = new Set();

  function seat(person) {
    if (!seated.has(person)) {
      seated.add(person);
      const own = drawnTies.filter((tie) => isIn(tie, person));
      own.forEach((tie) => seat(partnerIn(tie, person)));
    }
  }

  drawnPeople.forEach(seat);
  return [...seated];
}

/** By person, a point from the centre: to the left and to the right in turn, from the top down. */
function seatsOf(order, rows) {
  function seat(index) {
    const side = index % 2 === 0 ? -1 : 1;
    const row = Math.floor(index / 2);
    const y = (row + 0.5 - rows / 2) * ROW_HEIGHT;
    const height = (2 * y) / (rows * ROW_HEIGHT);
    return { x: side * OVAL_RADIUS * Math.sqrt(1 - height ** 2), y };
  }

  return new Map(order.map((person, index) => [person, seat(index)]));
}

/** A name on one or two lines. It is the usual one, unless another person of the picture goes by that too. */
function labelLines(person, drawnPeople) {
  const isShared = [...drawnPeople].some((other) => other !== person && usualName(other) === usualName(person));
  const name = isShared ? person.name : usualName(person);
  const words = name.split(" ");
  const lines = name.length > ONE_LINE_LETTERS && words.length > 1 ? [words[0], words.at(-1)] : [name];
  return lines.map((line) => (line.length > MOST_LINE_LETTERS ? `${line.slice(0, MOST_LINE_LETTERS - 1)}…` : line));
}

function personShape(person, { x, y }, lines, isSubject) {
  const labelX = x + Math.sign(x) * LABEL_GAP;
  const label = lines.map((line, index) => {
    const shift = `${1.1 * (index - (lines.length - 1) / 2)}em`;
    return shape("text", { x: labelX, y, dy: shift, "text-anchor": x < 0 ? "end" : "start" }, line);
  });
  const node = shape(
    "g",
    { class: `node ${colourClass(person)}`, role: "button", tabindex: 0, "aria-pressed": isSubject },
    shape("title", {}, person.name),
    shape("circle", { cx: x, cy: y, r: 9 }),
    ...label,
  );
  node.addEventListener("click", () => goToPerson(person));
  node.addEventListener("keydown", (event) => {
    if (event.key === "Enter" || event.key === " ") {
      event.preventDefault();
      goToPerson(person);
      byId("picture").querySelector("[aria-pressed=true]").focus({ preventScroll: true });
    }
  });
  return node;
}

function tieShape(tie, seats, heaviest) {
  const [from, to] = [seats.get(tie.one), seats.get(tie.other)];
  const bendX = ((1 - BEND) * (from.x + to.x)) / 2;
  const bendY = ((1 - BEND) * (from.y + to.y)) / 2;
  const path = shape(
    "path",
    {
      class: "edge",
      d: `M ${from.x} ${from.y} Q ${bendX} ${bendY} ${to.x} ${to.y}`,
      "stroke-width": 1 + (6 * tie.weight) / Math.max(heaviest, LEAST_FULL_WEIGHT),
    },
    shape("title", {}, `${tieName(tie)}: ${tieCounts(tie)}`),
  );
  path.classList.toggle("speaking", tie.speaking.length > 0);
  return path;
}

function distanceTo(path, point) {
  const length = path.getTotalLength();
  let least = Infinity;
  for (let along = 0; along <= length; along += 3) {
    const { x, y } = path.getPointAtLength(along);
    least = Math.min(least, Math.hypot(x - point.x, y - point.y));
  }
  return least;
}

let pathOfTie = new Map();

/** Lines are thin and fingers are not, so a click goes to the nearest line. */
function followNearestTie(event) {
  if (event.target.closest(".node")) {
    return;
  }
  const fromScreen = event.currentTarget.getScreenCTM().inverse();
  const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(fromScreen);
  const distances = [...pathOfTie].map(([tie, path]) => ({ tie, distance: distanceTo(path, point) }));
  const [nearest] = distances.sort((one, other) => one.distance - other.distance);
  if (nearest.distance <= CLICK_DISTANCE) {
    goToTie(nearest.tie);
  }
}

function drawing(subject) {
  const drawnPeople = peopleToDraw(subject);
  const drawnTies = tiesToDraw(drawnPeople, subject?.ties ?? ties);
  const rows = Math.ceil(drawnPeople.size / 2);
  const seats = seatsOf(seatingOrder(drawnPeople, drawnTies), rows);
  pathOfTie = new Map(drawnTies.map((tie) => [tie, tieShape(tie, seats, drawnTies[0].weight)]));
  const nodes = [...seats].map(([person, seat]) =>
    personShape(person, seat, labelLines(person, drawnPeople), person === subject),
  );
  const height = rows * ROW_HEIGHT;
  const viewBox = `${-PICTURE_WIDTH / 2} ${-height / 2} ${PICTURE_WIDTH} ${height}`;
  const svg = shape("svg", { viewBox, lang: "ru" }, ...[...pathOfTie.values()].reverse(), ...nodes);
  svg.addEventListener("click", followNearestTie);
  return svg;
}

function tieRow(tie) {
  return button({ class: "row" }, () => goToTie(tie), tieName(tie), detail(tieCounts(tie)));
}

/** Draw and list a person's ties or, with null, those of the whole cast. */
function showNetwork(subject) {
  const listed = subject?.ties ?? ties;
  const nobody = subject ? `Nobody appears or speaks with ${subject.name}.` : "No two people appear together.";
  const heading = element("h3", {}, subject ? `Ties of ${subject.name}` : "Who appears or speaks with whom");
  byId("picture").replaceChildren(heading, listed.length ? drawing(subject) : element("p", {}, nobody));
  byId("ties").replaceChildren(pagedList(listed, tieRow, FIRST_TIES));
}

/** Pick out the line of this tie, and no other. */
function markTie(chosen) {
  for (const [tie, path] of pathOfTie) {
    path.classList.toggle("chosen", tie === chosen);
  }
}
