// The search box. Its index and MiniSearch are fetched when it is first opened.

const dialog = document.getElementById("search");
const box = dialog.querySelector("input");
const status = dialog.querySelector("[role=status]");
const list = dialog.querySelector("ol");
const MOST_RESULTS = 20;
const FEW_RESULTS = 5;
const EXCERPT = { before: 20, after: 240 }; // characters
const SPELLINGS = new Map([["center", "centre"], ["centering", "centring"]]); // too far to guess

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
  const words = telling.length ? telling : runs(query);
  return words.map((word) => SPELLINGS.get(word) ?? word).flatMap(terms);
}

async function loadIndex() {
  const [{ default: MiniSearch }, sections] = await Promise.all([
    import("./minisearch/dist/es/index.js"),
    fetch(dialog.dataset.index, { cache: "no-cache" }).then((response) => response.json()),
  ]);
  const index = new MiniSearch({
    fields: ["heading", "page", "bold", "text", "code"],
    storeFields: ["heading", "page", "text", "code"],
    tokenize: indexedTerms,
    searchOptions: {
      tokenize: queryTerms,
      boost: { heading: 3, page: 2, bold: 1.5, code: 0.4 },
      boostDocument: (id) => (id.includes("#") ? 1 : 1.5), // a lesson's opening comes first
      prefix: (term) => term.length > 2,
    },
  });
  index.addAll(sections);
  return index;
}

/** The sections with all the query's terms. If they are few, some that come close follow. */
function find(index, query) {
  const exact = index.search(query, { combineWith: "AND" });
  if (exact.length >= FEW_RESULTS) return exact.slice(0, MOST_RESULTS);
  const close = index.search(query, {
    fuzzy: (term) => term.length > 4 && 0.3,
    filter: (result) => !exact.some(({ id }) => id === result.id),
  });
  return [...exact, ...close.slice(0, FEW_RESULTS)];
}

/** A pattern for a term, which holds only letters and digits. Pairs may overlap in the text. */
function pattern(term) {
  const [first, second] = term;
  if (HAN.test(term) && second) return `${first}(?=${second})|(?<=${first})${second}`;
  return /^\w/.test(term) ? `\\b${term}` : term;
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

/** The text from just before the query itself or, failing that, the first of its terms. */
function excerpt(result, query, found) {
  const text = [result.text, result.code].find((field) => found.test(field)) ?? result.text;
  const asTyped = text.toLowerCase().indexOf(query.toLowerCase());
  const place = asTyped < 0 ? text.search(found) : asTyped;
  const start = Math.max(place - EXCERPT.before, 0);
  const piece = text.slice(start, place + EXCERPT.after);
  return start ? `…${piece.replace(/^\w+/, "")}` : piece;
}

function entry(result, query) {
  const longestFirst = result.terms.toSorted((a, b) => b.length - a.length);
  const found = new RegExp(`((?:${longestFirst.map(pattern).join("|")})+)`, "iu");
  const link = document.createElement("a");
  link.href = document.documentElement.dataset.root + result.id;
  if (result.page !== result.heading) link.append(marked("small", result.page, found));
  link.append(marked("b", result.heading, found));
  link.append(marked("p", excerpt(result, query, found), found));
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
  const results = find(index, query);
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
