// Exports progress and saved code to a file, and merges such a file into this browser's storage:
//   {"format": "linref-backup", "version": 2, "marks": {"<id>": Mark}, "code": {"<id>": "..."},
//    "examples": {"<id>": "..."}}
// Version 1 has no "examples".
import { isMark, isRecord, Progress } from "./progress.js";
import { EXAMPLE_PREFIX, listSavedCode, SavedCode, TASK_PREFIX } from "./saved-code.js";
import { element, requireElement } from "./widgets.js";

/**
 * @typedef {{ marks: Record<string, import("./progress.js").Mark>, code: Record<string, string>,
 *   examples: Record<string, string> }} Backup
 */

const FORMAT = "linref-backup";
const VERSION = 2;
const MAX_MEGABYTES = 10;
const TASK_ID = /^[a-z0-9-]+$/;
const EXAMPLE_ID = /^([^:]*):\d+\/\d+:(.*)/; // captures the page and the first published line
const STORAGE_MESSAGES = {
  blocked: "This browser's storage is blocked or full.",
  damaged: "The progress saved in this browser cannot be read.",
  newer: "The progress in this browser was saved by a newer version of this page. Reload first.",
};

/** An error whose message is written for the reader. */
class BackupError extends Error {}

/** @param {string} name */
const getPart = (name) => requireElement(document, `#backup-${name}`);
/** @type {(count: number, noun: string) => string} */
const formatCount = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
/** @type {(markCount: number, taskCount: number, exampleCount: number) => string} */
const formatContents = (markCount, taskCount, exampleCount) =>
  `${formatCount(markCount, "mark")}, the code of ${formatCount(taskCount, "task")} and ${formatCount(exampleCount, "edited example")}`;

/** @param {string} id of a task or an example */
function describeCode(id) {
  const [, page, firstLine] = id.match(EXAMPLE_ID) ?? [];
  return page === undefined
    ? id
    : `the example in ${page || "the home page"} that starts “${firstLine}”`;
}

function loadProgress() {
  const progress = new Progress();
  progress.syncMarks();
  if (progress.error) throw new BackupError(STORAGE_MESSAGES[progress.error]);
  return progress;
}

/** Non-ASCII characters are escaped, so that saving the file in another encoding changes none. */
function exportBackup() {
  const { marks } = loadProgress();
  const [code, examples] = [TASK_PREFIX, EXAMPLE_PREFIX].map(listSavedCode);
  const backup = {
    format: FORMAT,
    version: VERSION,
    marks: Object.fromEntries(marks),
    code: Object.fromEntries(code),
    examples: Object.fromEntries(examples),
  };
  const text = JSON.stringify(backup, null, 2).replace(
    /[\u007f-\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  element("a", { href, download: `linref-${new Date().toISOString().slice(0, 10)}.json` }).click();
  return `Exported ${formatContents(marks.size, code.size, examples.size)}.`;
}

/**
 * @param {File} file
 * @returns {Promise<string>} FileReader, unlike `file.text()`, also decodes UTF-16 with a BOM
 */
function readText(file) {
  const reader = new FileReader();
  return new Promise((resolve, reject) => {
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(new BackupError("The file could not be read."));
    reader.readAsText(file);
  });
}

/**
 * @param {string} text
 * @returns {Backup}
 */
function parseBackup(text) {
  let value;
  try {
    value = JSON.parse(text);
  } catch {
    throw new BackupError("The file is not valid JSON. It may be incomplete, or the wrong file.");
  }
  if (value?.format !== FORMAT) throw new BackupError("The file was not exported by this site.");
  const { version, marks, code } = value;
  if (Number.isInteger(version) && version > VERSION) {
    throw new BackupError(
      `The file is in a newer format (version ${version}) than this page reads. Reload and try again.`,
    );
  }
  const examples = version === 1 ? {} : value.examples;
  if (![1, VERSION].includes(version) || ![marks, code, examples].every(isRecord)) {
    throw new BackupError(
      'The file is damaged: "version", "marks", "code" or "examples" is invalid.',
    );
  }
  const invalidId =
    Object.keys(marks).find((id) => !isMark(marks[id])) ??
    Object.keys(code).find((id) => !TASK_ID.test(id) || typeof code[id] !== "string") ??
    Object.keys(examples).find((id) => !EXAMPLE_ID.test(id) || typeof examples[id] !== "string");
  if (invalidId !== undefined) {
    throw new BackupError(`The file is damaged: the entry "${invalidId.slice(0, 60)}" is invalid.`);
  }
  return { marks, code, examples };
}

/**
 * Code has no timestamp, so it is only added, never replaced. A failed write is rolled back.
 * @param {Backup} backup
 */
function mergeBackup({ marks, code, examples }) {
  const progress = loadProgress();
  /** @type {SavedCode[]} */
  const added = [];
  /** @type {[string, string][]} */
  const conflicts = [];
  const rollBack = () => {
    for (const savedCode of added) savedCode.saveCode(null);
    return new BackupError(STORAGE_MESSAGES.blocked);
  };
  /** @type {(codeById: Record<string, string>, keyPrefix: string) => number} the count added */
  const addCode = (codeById, keyPrefix) => {
    const initialCount = added.length;
    for (const [id, importedCode] of Object.entries(codeById)) {
      const savedCode = new SavedCode(id, keyPrefix);
      const local = savedCode.loadCode();
      if (local.code === undefined && !local.error) {
        if (savedCode.saveCode(importedCode)) throw rollBack();
        added.push(savedCode);
      } else if (local.code !== importedCode) conflicts.push([id, importedCode]);
    }
    return added.length - initialCount;
  };
  const taskCount = addCode(code, TASK_PREFIX);
  const exampleCount = addCode(examples, EXAMPLE_PREFIX);
  const markCount = progress.mergeMarks(marks);
  if (progress.error) throw rollBack();
  return { markCount, taskCount, exampleCount, conflicts };
}

/** @param {File} file */
async function importBackup(file) {
  if (file.size > MAX_MEGABYTES * 1e6) {
    throw new BackupError(`The file is larger than the limit of ${MAX_MEGABYTES} MB.`);
  }
  const backup = parseBackup(await readText(file));
  const { markCount, taskCount, exampleCount, conflicts } = mergeBackup(backup);
  dispatchEvent(new Event("linref:import"));
  for (const [id, code] of conflicts) {
    const summary = element("summary", {}, `The file's code for ${describeCode(id)}`);
    const text = element("div", { className: "typed-text task-text" }, code);
    getPart("conflicts").append(element("details", { className: "answer" }, summary, text));
  }
  const conflictNote = conflicts.length
    ? ` This browser has different code for ${conflicts.length} of the file's entries, and keeps it. The file's version is below, to copy.`
    : "";
  return markCount || taskCount || exampleCount || conflicts.length
    ? `Imported ${formatContents(markCount, taskCount, exampleCount)}.${conflictNote}`
    : "This browser already has everything in the file, or newer marks.";
}

/**
 * @param {() => string | Promise<string>} action returns its success message
 * @param {string} failurePrefix
 */
async function reportOutcome(action, failurePrefix) {
  getPart("conflicts").replaceChildren();
  getPart("status").textContent = "";
  try {
    getPart("status").textContent = await action();
  } catch (error) {
    if (!(error instanceof BackupError)) throw error;
    getPart("status").textContent = `${failurePrefix} ${error.message}`;
  }
}

const fileInput = /** @type {HTMLInputElement} */ (getPart("file"));
getPart("export").onclick = () => reportOutcome(exportBackup, "Nothing was exported.");
getPart("import").onclick = () => fileInput.click();
fileInput.onchange = async () => {
  const file = fileInput.files?.[0];
  if (file) await reportOutcome(() => importBackup(file), "Nothing was imported.");
  fileInput.value = "";
};
getPart("actions").hidden = false;
