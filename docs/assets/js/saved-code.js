// A reader's code for one task, kept in localStorage under "linref.code.<task id>" as
// {"version": 1, "code": "..."}. Each task has its own key, so tabs never overwrite other tasks.
// An edited example has the same record under another prefix.
export const TASK_PREFIX = "linref.code.";
export const EXAMPLE_PREFIX = "linref.example.";
const VERSION = 1;

/**
 * @param {string | null} text
 * @returns {string | undefined} the code, if `text` is a valid record
 */
function parseRecord(text) {
  try {
    const { version, code } = JSON.parse(text ?? "");
    return version === VERSION && typeof code === "string" ? code : undefined;
  } catch {
    return undefined;
  }
}

/**
 * @param {string} keyPrefix
 * @returns {Map<string, string>} the code of every readable record, by id
 */
export function listSavedCode(keyPrefix) {
  const codeById = new Map();
  for (const key of Object.keys(localStorage).sort()) {
    if (!key.startsWith(keyPrefix) || key.endsWith(".unreadable")) continue;
    const code = parseRecord(localStorage.getItem(key));
    if (code !== undefined) codeById.set(key.slice(keyPrefix.length), code);
  }
  return codeById;
}

/** Writes are compare-and-swap: they fail if the record has changed since this page read it. */
export class SavedCode {
  #key;
  /** @type {string | null} */
  #expectedText = null;

  /** @param {string} id */
  constructor(id, keyPrefix = TASK_PREFIX) {
    this.#key = keyPrefix + id;
  }

  /** @returns {{ code?: string, error?: "blocked" | "unreadable" }} */
  loadCode() {
    try {
      this.#expectedText = localStorage.getItem(this.#key);
    } catch {
      return { error: "blocked" };
    }
    const code = parseRecord(this.#expectedText);
    return this.#expectedText !== null && code === undefined ? { error: "unreadable" } : { code };
  }

  /**
   * An unreadable record is copied to a backup key before it is replaced.
   * @param {string | null} code null deletes the record
   * @returns {"blocked" | "conflict" | undefined} the error, if nothing was saved
   */
  saveCode(code) {
    try {
      const storedText = localStorage.getItem(this.#key);
      if (storedText !== null && storedText !== this.#expectedText) return "conflict";
      if (storedText !== null && parseRecord(storedText) === undefined) {
        localStorage.setItem(`${this.#key}.unreadable`, storedText);
      }
      const text = code === null ? null : JSON.stringify({ version: VERSION, code });
      if (text === null) localStorage.removeItem(this.#key);
      else localStorage.setItem(this.#key, text);
      this.#expectedText = text;
      return undefined;
    } catch {
      return "blocked";
    }
  }
}
