// Ranks sections for a query. Pagefind scores each word or glossary term, and this combines them.
import { fetchJson, SITE } from "./widgets.js";

/**
 * @typedef {{ content: string, meta: { link: string } }} Fragment
 * @typedef {{ id: string, score: number, words: number[], matchedMetaFields?: string[],
 *   data: () => Promise<Fragment> }} Match `words` holds positions in the fragment's content
 * @typedef {Awaited<ReturnType<typeof loadEngine>>} Engine
 * @typedef {{ text: string, words: string[], token?: string }} Term a word, or a glossary name
 * @typedef {{ score: number, coverage: number, matches: Match[] }} TermHit
 * @typedef {{ score: number, matches: Match[], missingTerms: string[] }} Hit
 */

const INDEX_URL = new URL("search/", SITE);
// index.py writes the metadata fields.
const RANKING = {
  metaWeights: {
    heading: 2,
    terms: 1.5,
    anchor: 1,
    nested: 1,
    questions: 1,
    subheadings: 1,
    chapter: 0.7,
    definitions: 0.5,
    names: 0.5,
  },
  pageLength: 0.5,
  termSaturation: 2,
  termSimilarity: 10,
};
const KIND_WEIGHTS = { chapter: 1, question: 0.9, other: 0.6 };
const DEFINITION_WEIGHT = 2; // of the section that the glossary links to, if its term is the query
const NAME_WORD_WEIGHT = 0.3; // of the separate words of a name, where the whole name has 1
const MIN_PREFIX_LENGTH = 4; // a shorter word is not marked where it only begins another
const MIN_TYPO_LENGTH = 6;
const VERB_PREFIX = "zv"; // of the tokens of vocabulary.py's VERB_GROUPS
const WORD = /[α-ω<>]|(?:(?![α-ω])[\p{L}\p{N}])+/gu;
const AUXILIARY_DID = /(?<=\b(?:how|what|when|why) )did\b/g; // elsewhere it is DiD

/** @param {number[]} values */
const sum = (values) => values.reduce((total, value) => total + value, 0);

async function loadEngine() {
  const [pagefind, vocabulary] = await Promise.all([
    import(new URL("pagefind.js", INDEX_URL).href),
    fetchJson(new URL("vocabulary.json", INDEX_URL)),
  ]);
  await pagefind.options({ basePath: INDEX_URL.href, noWorker: true, ranking: RANKING });
  /** @type {(text: string | null, options?: object) => Promise<Match[]>} */
  const search = async (text, options) => (await pagefind.search(text, options)).results;
  /** @type {Map<string, number>} */
  const sectionWeights = new Map();
  for (const [kind, weight] of Object.entries(KIND_WEIGHTS)) {
    for (const { id } of await search(null, { filters: { kind } })) sectionWeights.set(id, weight);
  }
  return {
    search,
    sectionWeights,
    matchesByWord: /** @type {Map<string, Match[]>} */ (new Map()),
    words: /** @type {string[]} */ (vocabulary.words),
    maxNameWords: /** @type {number} */ (vocabulary.maxNameWords),
    stopWords: new Set(vocabulary.stopWords),
    tokens: /** @type {Map<string, string>} */ (new Map(Object.entries(vocabulary.tokens))),
    spellings: /** @type {Map<string, string>} */ (new Map(Object.entries(vocabulary.spellings))),
  };
}

/** @type {Promise<Engine> | undefined} */
let engineRequest;

/**
 * Unquoted, Pagefind scores the matches but also matches by prefix, so "ci" would find "city".
 * @type {(engine: Engine, word: string) => Promise<Match[]>}
 */
async function searchWord({ search, matchesByWord }, word) {
  const cached = matchesByWord.get(word);
  if (cached) return cached;
  const [exact, scored] = await Promise.all([search(`"${word}"`), search(word)]);
  const positions = new Map(exact.map(({ id, words }) => [id, words]));
  const matches = scored.filter(({ id }) => positions.has(id));
  if (word.length < MIN_PREFIX_LENGTH) {
    for (const match of matches) match.words = positions.get(match.id) ?? [];
  }
  matchesByWord.set(word, matches);
  return matches;
}

/** @type {(a: string, b: string) => boolean} */
function isOneEditApart(a, b) {
  const index = [...`${a} `].findIndex((letter, i) => letter !== b[i]);
  const [x, y] = [a.slice(index), b.slice(index)];
  const transposed = x[1] + x[0] + x.slice(2);
  return [x.slice(1), transposed].includes(y) || [x, x.slice(1)].includes(y.slice(1));
}

/**
 * The book's spelling of `word`. A word that no section has is completed, or else corrected.
 * @type {(engine: Engine, word: string) => Promise<string>}
 */
async function correctWord(engine, word) {
  const { spellings, stopWords, tokens, words } = engine;
  const isListed = [spellings, stopWords, tokens].some((table) => table.has(word));
  const corrected =
    isListed || (await searchWord(engine, word)).length
      ? word
      : (words.find((known) => known.startsWith(word)) ??
        words.find((known) => word.length >= MIN_TYPO_LENGTH && isOneEditApart(word, known)) ??
        word);
  return spellings.get(corrected) ?? corrected;
}

/** @type {(query: string) => string[]} */
function splitQuery(query) {
  const text = query.normalize("NFKC").toLowerCase().replace(/['’^]/g, "");
  return text.replace(AUXILIARY_DID, "").match(WORD) ?? [];
}

/**
 * Reads the longest glossary name at each position. Stop words count only if there is no other.
 * @type {(engine: Engine, typed: string[], words: string[]) => Term[]} `words` is `typed`, corrected
 */
function groupWords(engine, typed, words) {
  /** @type {(start: number, end: number) => string | undefined} */
  const findToken = (start, end) =>
    [typed, words].map((list) => engine.tokens.get(list.slice(start, end).join(""))).find(Boolean);
  /** @type {Term[]} */
  const terms = [];
  for (let start = 0, end = 0; start < words.length; start = end) {
    end = Math.min(words.length, start + engine.maxNameWords);
    while (end > start + 1 && !findToken(start, end)) end--;
    const keywords = words.slice(start, end).filter((word) => !engine.stopWords.has(word));
    const token = findToken(start, end);
    const text = words.slice(start, end).join(" ");
    if (token || keywords.length) terms.push({ text, words: keywords, token });
  }
  return terms.length ? terms : words.map((word) => ({ text: word, words: [word] }));
}

/**
 * By section id. A section covers a name if it has any synonym of it, or each of its words.
 * @type {(engine: Engine, term: Term) => Promise<Map<string, TermHit>>}
 */
async function searchTerm(engine, { words, token }) {
  const share = 1 / words.length;
  const parts = words.map((word) => ({
    word,
    share,
    weight: token ? NAME_WORD_WEIGHT * share : 1,
  }));
  if (token) parts.push({ word: token, share: 1, weight: 1 });
  const responses = await Promise.all(parts.map(({ word }) => searchWord(engine, word)));
  /** @type {Map<string, TermHit>} */
  const hits = new Map();
  for (const [index, { share, weight }] of parts.entries()) {
    for (const match of responses[index]) {
      const { score = 0, coverage = 0, matches = [] } = hits.get(match.id) ?? {};
      hits.set(match.id, {
        score: score + weight * match.score,
        coverage: Math.min(1, coverage + share),
        matches: [...matches, match],
      });
    }
  }
  return hits;
}

/**
 * The sum of the terms' scores, in which a rare term counts for more, times the square of the
 * share of the terms that the section has. A verb such as "fix" adds its score, but is optional.
 * @type {(terms: Term[], termHits: (TermHit | undefined)[], sectionWeight: number) => Hit}
 */
function scoreSection(terms, termHits, sectionWeight) {
  const required = terms
    .map((term, index) => ({ ...term, coverage: termHits[index]?.coverage ?? 0 }))
    .filter(({ token }) => !token?.startsWith(VERB_PREFIX));
  const coverage = required.length ? sum(required.map((t) => t.coverage)) / required.length : 1;
  const matches = termHits.flatMap((hit) => hit?.matches ?? []);
  const isDefinition =
    terms.length === 1 && matches.some((match) => match.matchedMetaFields?.includes("terms"));
  const weight = sectionWeight * coverage ** 2 * (isDefinition ? DEFINITION_WEIGHT : 1);
  return {
    score: weight * sum(termHits.map((hit) => hit?.score ?? 0)),
    matches,
    missingTerms: required.filter((term) => term.coverage < 0.99).map(({ text }) => text),
  };
}

/**
 * Best first, and those with every term before those with some.
 * @type {(query: string) => Promise<{ hits: Hit[], correctedQuery?: string }>}
 */
export async function searchSections(query) {
  engineRequest ??= loadEngine();
  const engine = await engineRequest.catch((error) => {
    engineRequest = undefined;
    throw error;
  });
  const typed = splitQuery(query);
  const words = await Promise.all(typed.map((word) => correctWord(engine, word)));
  const terms = groupWords(engine, typed, words);
  const hitsByTerm = await Promise.all(terms.map((term) => searchTerm(engine, term)));
  const getTermHits = (/** @type {string} */ id) => hitsByTerm.map((hits) => hits.get(id));
  const isPartial = (/** @type {Hit} */ hit) => Math.sign(hit.missingTerms.length);
  const hits = [...engine.sectionWeights]
    .map(([id, weight]) => scoreSection(terms, getTermHits(id), weight))
    .filter(({ score }) => score > 0)
    .sort((a, b) => isPartial(a) - isPartial(b) || b.score - a.score);
  const isCorrected = typed.some((word, i) => words[i] !== (engine.spellings.get(word) ?? word));
  return { hits, correctedQuery: isCorrected ? words.join(" ") : undefined };
}

/** @param {Hit} hit */
export async function loadSection({ matches }) {
  const { content, meta } = await matches[0].data();
  /** @type {string[]} */
  const [path, title, pageTitle] = JSON.parse(
    decodeURIComponent(meta.link.slice(2).replace(/../g, "%$&")),
  );
  return { path, title, pageTitle, prose: content.split("¶")[0].trim() };
}
