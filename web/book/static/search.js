// The search box. Its index and MiniSearch are fetched when it is first opened.

const dialog = document.getElementById("search");
const box = dialog.querySelector("input");
const status = dialog.querySelector("[role=status]");
const list = dialog.querySelector("ol");
const MOST_RESULTS = 20;
const EXCERPT = { before: 30, after: 130 }; // characters

const HAN = /\p{Script=Han}/u;
const RUNS = /\p{Script=Han}+|(?:(?!\p{Script=Han})[\p{L}\p{N}])+/gu;

/** The words of a text. Characters written without spaces stay together, as one run. */
function runs(text) {
  return text.normalize("NFKC").toLowerCase().match(RUNS) ?? [];
}

/** A run as terms. Its overlapping pairs find any word in it, with no need of a dictionary. */
function terms(run) {
  const characters = [...run];
  if (!HAN.test(run) || characters.length === 1) return [run];
  return characters.slice(1).map((character, i) => characters[i] + character);
}

/** All that a text can be found by: single characters too, and "skipgram" for "Skip-gram". */
function indexedTerms(text) {
  const single = text.match(new RegExp(HAN, "gu")) ?? [];
  const hyphenated = text.match(/\w+-\w+/g) ?? [];
  const joined = hyphenated.map((word) => word.replace("-", ""));
  return [...runs(text).flatMap(terms), ...single, ...joined];
}

/** A query's terms, without the words that only make it a question. */
function queryTerms(query) {
  const ignored = dialog.dataset.ignored.split(" ").sort((a, b) => b.length - a.length);
  const patterns = ignored.map((word) => (HAN.test(word) ? word : `\\b${word}\\b`));
  const telling = runs(query.replace(new RegExp(patterns.join("|"), "gi"), " "));
  return (telling.length ? telling : runs(query)).flatMap(terms);
}

async function loadIndex() {
  const [{ default: MiniSearch }, sections] = await Promise.all([
    import("./minisearch/dist/es/index.js"),
    fetch(dialog.dataset.index, { cache: "no-cache" }).then((response) => response.json()),
  ]);
  const index = new MiniSearch({
    fields: ["heading", "page", "text", "code"],
    storeFields: ["heading", "page", "text", "code"],
    tokenize: indexedTerms,
    searchOptions: {
      tokenize: queryTerms,
      boost: { heading: 3, page: 2, code: 0.4 },
      prefix: (term) => term.length > 2,
    },
  });
  index.addAll(sections);
  return index;
}

/** The sections with all the query's terms, or failing that with some, or with near misses. */
function find(index, query) {
  const exact = index.search(query, { combineWith: "AND" });
  if (exact.length) return exact;
  return index.search(query, { fuzzy: (term) => term.length > 4 && 0.3 });
}

/** An element that holds `text`, with what matches `found` marked. */
function marked(tag, text, found) {
  const element = document.createElement(tag);
  text.split(found).forEach((piece, i) => {
    const part = document.createElement(i % 2 ? "mark" : "span");
    part.textContent = piece;
    element.append(part);
  });
  return element;
}

function excerpt(result, found) {
  const text = [result.text, result.code].find((field) => found.test(field)) ?? result.text;
  const start = Math.max(text.search(found) - EXCERPT.before, 0);
  const piece = text.slice(start, start + EXCERPT.before + EXCERPT.after);
  return start ? `…${piece.replace(/^\w+/, "")}` : piece;
}

function entry(result, query) {
  // Runs and terms hold only letters and digits, so they are safe in a pattern.
  const whole = runs(query).filter((run) => HAN.test(run));
  const words = result.terms.map((term) => (/^\w/.test(term) ? `\\b${term}` : term));
  const longestFirst = [...whole, ...words].sort((a, b) => b.length - a.length);
  const found = new RegExp(`(${longestFirst.join("|")})`, "i");
  const link = document.createElement("a");
  link.href = document.documentElement.dataset.root + result.id;
  if (result.page !== result.heading) link.append(marked("small", result.page, found));
  link.append(marked("b", result.heading, found), marked("p", excerpt(result, found), found));
  const item = document.createElement("li");
  item.append(link);
  return item;
}

let loading;
async function update() {
  loading ??= loadIndex();
  const index = await loading.catch(() => null);
  if (!index) {
    status.textContent = dialog.dataset.failed;
    return;
  }
  const query = box.value.trim();
  const results = find(index, query).slice(0, MOST_RESULTS);
  list.replaceChildren(...results.map((result) => entry(result, query)));
  list.dataset.query = query;
  status.textContent = query && !results.length ? dialog.dataset.nothing : "";
}

function open() {
  dialog.showModal();
  box.select();
  update();
}

document.getElementById("show-search").addEventListener("click", open);
addEventListener("keydown", (key) => {
  if (key.key === "/" && !key.target.closest("input, textarea, select")) {
    key.preventDefault();
    open();
  }
});
box.addEventListener("input", (input) => input.isComposing || update());
box.addEventListener("compositionend", update);
list.addEventListener("click", () => dialog.close());
dialog.addEventListener("keydown", async (key) => {
  // These keys belong to an input method while it offers candidates. Safari tells by the code.
  if (key.isComposing || key.keyCode === 229) return;
  const step = { ArrowDown: 1, ArrowUp: -1 }[key.key];
  if (step) {
    key.preventDefault();
    const stops = [box, ...list.querySelectorAll("a")];
    stops[stops.indexOf(document.activeElement) + step]?.focus();
  } else if (key.key === "Enter" && key.target === box) {
    key.preventDefault();
    await update();
    list.querySelector("a")?.click();
  }
});
