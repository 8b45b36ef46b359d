// The search dialog. search-button.js imports this on first use.
import { loadSection, searchSections } from "./search-ranking.js";
import { element, SITE } from "./widgets.js";

/** @typedef {import("./search-ranking.js").Hit} Hit */

const PAGE_SIZE = 8;
const EXCERPT_WORDS = 24;
const MAX_QUERY_LENGTH = 200;

/**
 * Starts at the sentence from which most of the query's words are in view.
 * @type {(prose: string, hit: Hit) => HTMLElement}
 */
function renderExcerpt(prose, { matches }) {
  const words = prose.split(/\s+/);
  const countMatches = (/** @type {number} */ start) => {
    const end = Math.min(start + EXCERPT_WORDS, words.length);
    return matches.filter((match) => match.words.some((i) => i >= start && i < end)).length;
  };
  const start = [...words.keys()]
    .filter((index) => /[.?!]”?$/.test(words[index - 1] ?? ""))
    .reduce((best, index) => (countMatches(index) > countMatches(best) ? index : best), 0);
  const marked = new Set(matches.flatMap((match) => match.words));
  const nodes = words
    .slice(start, start + EXCERPT_WORDS)
    .flatMap((word, i) => [marked.has(start + i) ? element("mark", {}, word) : word, " "]);
  const ellipsis = start + EXCERPT_WORDS < words.length ? "…" : "";
  return element("span", { className: "search-excerpt" }, ...nodes, ellipsis);
}

/** @param {Hit} hit */
async function renderHit(hit) {
  const { path, title, pageTitle, prose } = await loadSection(hit);
  const missing = hit.missingTerms.join(", ");
  const notes = [pageTitle !== title && pageTitle, missing && `Missing: ${missing}`];
  const link = element(
    "a",
    { href: new URL(path, SITE).href },
    element("strong", {}, title),
    element("small", {}, notes.filter(Boolean).join(" · ")),
    renderExcerpt(prose, hit),
  );
  return element("li", {}, link);
}

/** @param {Hit[]} hits */
async function renderList(hits) {
  const list = element("ol");
  const moreButton = element("button", { type: "button" }, "Show more");
  const appendHits = async () => {
    const next = hits.slice(list.children.length, list.children.length + PAGE_SIZE);
    moreButton.disabled = true;
    const items = await Promise.all(next.map(renderHit)).finally(() => {
      moreButton.disabled = false;
    });
    list.append(...items);
    moreButton.hidden = list.children.length >= hits.length;
    return items[0]?.querySelector("a");
  };
  moreButton.onclick = async () => (await appendHits())?.focus();
  await appendHits();
  return [list, moreButton];
}

/** @param {Hit[]} hits */
function describeHits(hits) {
  const count = hits.filter(({ missingTerms }) => !missingTerms.length).length;
  if (count) return `${count} ${count === 1 ? "section has" : "sections have"} all these words.`;
  if (hits.length) return "No section has all these words. These have some of them.";
  return "No section has any of these words.";
}

/** @param {HTMLDialogElement} dialog */
export function mountSearch(dialog) {
  const input = /** @type {HTMLInputElement} */ (dialog.querySelector("input"));
  const status = element("p", { role: "status" });
  const results = element("div", { id: "search-results" });
  dialog.append(status, results);
  input.maxLength = MAX_QUERY_LENGTH;

  async function showResults() {
    const query = input.value.trim();
    try {
      const { hits, correctedQuery } = await searchSections(query);
      const list = await renderList(hits);
      if (query !== input.value.trim()) return;
      results.replaceChildren(...list);
      const correction = correctedQuery ? `Searched for “${correctedQuery}”. ` : "";
      status.textContent = query && correction + describeHits(hits);
    } catch {
      status.textContent = "Search could not be loaded. Check your connection, then type again.";
    }
  }

  input.addEventListener("input", showResults);
  results.addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.closest("a")) dialog.close();
  });
  dialog.addEventListener("keydown", (event) => {
    const stops = [input, ...results.querySelectorAll("a")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Enter" && event.target === input) stops[1]?.click();
    if (!step) return;
    event.preventDefault();
    stops[stops.indexOf(/** @type {any} */ (event.target)) + step]?.focus();
  });
  showResults();
}
