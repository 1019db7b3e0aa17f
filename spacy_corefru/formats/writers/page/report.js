const status = document.getElementById("status");
const help = status.textContent;
let chosen = { button: null, mentions: [], at: -1 };

function unmark(...names) {
  for (const name of names) document.querySelectorAll("." + name).forEach((element) => element.classList.remove(name));
}

function clear() {
  unmark("lit", "current", "antecedent", "choosing");
  chosen.button?.setAttribute("aria-pressed", "false");
  chosen = { button: null, mentions: [], at: -1 };
  status.textContent = help;
}

function choose(article, person) {
  const button = article.querySelector(`aside [data-p="${person}"]`);
  if (button === chosen.button) return;
  clear();
  chosen = { button, mentions: [...article.querySelectorAll(`.text [data-p="${person}"]`)], at: -1 };
  button.setAttribute("aria-pressed", "true");
  article.classList.add("choosing");
  chosen.mentions.forEach((mention) => mention.classList.add("lit"));
}

function point(mention) {
  unmark("current", "antecedent");
  mention.classList.add("current");
  chosen.at = chosen.mentions.indexOf(mention);
  for (const start of mention.dataset.a?.split(" ") ?? []) {
    mention.closest("article").querySelector(`[data-s="${start}"]`)?.classList.add("antecedent");
  }
  const place = chosen.button && `${chosen.button.querySelector("b").textContent}: ${chosen.at + 1} of ${chosen.mentions.length}`;
  status.textContent = [place, mention.title].filter(Boolean).join(" · ");
}

function step(by) {
  const count = chosen.mentions.length;
  if (!count) return;
  const mention = chosen.mentions[(chosen.at + by + count) % count];
  point(mention);
  mention.scrollIntoView({ block: "center" });
}

document.addEventListener("click", ({ target }) => {
  const element = target.closest("[data-step], aside button, .m, .speaker");
  if (!element) return;
  if (element.dataset.step) return step(Number(element.dataset.step));
  if (element.dataset.p) choose(element.closest("article"), element.dataset.p);
  else clear();
  if (element.matches("button")) step(1);
  else point(element);
});

document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key === "Escape") clear();
  if (event.key === "ArrowRight") step(1);
  if (event.key === "ArrowLeft") step(-1);
});
