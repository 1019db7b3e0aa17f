// Scrolling to a place, and staying there.
//
// A section that is out of view has only an estimated height, so the text moves as the sections around a place are
// laid out. The place is therefore put back in each frame, until it rests or the reader scrolls.

const RESTING_FRAMES = 6;
const MOST_FRAMES = 60;

let nextFrame = 0;

function letGo() {
  cancelAnimationFrame(nextFrame);
}

/** Keep a node at this distance from the top of the window. */
function holdAt(node, top) {
  let frames = 0;
  let restingFrames = 0;

  function correct() {
    const before = scrollY;
    scrollBy(0, node.getBoundingClientRect().top - top);
    restingFrames = Math.abs(scrollY - before) < 1 ? restingFrames + 1 : 0;
    frames += 1;
    if (restingFrames < RESTING_FRAMES && frames < MOST_FRAMES) {
      nextFrame = requestAnimationFrame(correct);
    }
  }

  letGo();
  correct();
}

/** The height of the window that the bar leaves to the text, and the panel too where it lies over the text. */
function readingHeight() {
  const panel = byId("panel").getBoundingClientRect();
  return panel.top > 0 ? panel.top : byId("bar").getBoundingClientRect().top;
}

function isInView(node) {
  const box = node.getBoundingClientRect();
  return box.bottom > 0 && box.top < readingHeight();
}

function bringIntoView(mark) {
  holdAt(mark, 0.4 * readingHeight());
}

/** The first heading or section on the screen, if any. */
function firstInView() {
  const article = articles.find(({ node }) => isInView(node));
  return article && [...article.node.querySelectorAll("header, section")].find(isInView);
}

/** Make a change that shows or hides articles, and leave a node where it is on the screen. */
function keepingInPlace(node, change) {
  const top = node?.getBoundingClientRect().top;
  change();
  if (node) {
    holdAt(node, top);
  }
}

for (const type of ["wheel", "touchmove", "pointerdown", "keydown"]) {
  addEventListener(type, letGo, { capture: true, passive: true });
}
