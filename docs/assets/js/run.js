// Edit and Run for a page's examples and tasks. Python runs and grades; this shows the result.
import { Editor, loadCodeMirror } from "./editor.js";
import { isPythonReady, runPython, stopPython } from "./python-client.js";
import { EXAMPLE_PREFIX, SavedCode } from "./saved-code.js";
import { element, requireElement, watchStorage } from "./widgets.js";

/** @import { RunRequest, RunResult } from "./python-client.js" */
/** @typedef {Pick<SavedCode, "loadCode" | "saveCode">} CodeStorage */

const SITE_PATH = new URL("../..", import.meta.url).pathname;
const FAILURE_MESSAGES = {
  stopped: "Stopped.",
  unavailable: "Python could not be loaded. Check your connection, then run again.",
  crashed: "Python crashed, perhaps for lack of memory. Run again to restart it.",
};
const STORAGE_MESSAGES = {
  blocked: "This browser is not saving your code. Copy it before you leave the page.",
  unreadable: "Your saved code could not be read, so this is the original.",
  conflict: "Newer code was saved in another tab, so this version is not saved.",
};

/** @type {(label: string, onclick: () => void, className?: string) => HTMLButtonElement} */
const createButton = (textContent, onclick, className = "button") =>
  element("button", { type: "button", textContent, onclick, className });

/** @type {(className: string, label: string, ...children: Node[]) => HTMLElement} */
const createGroup = (className, ariaLabel, ...children) =>
  element("div", { className, ariaLabel, role: "group" }, ...children);

/** @param {HTMLElement} container */
const readListing = (container) =>
  requireElement(container, ".highlight code").textContent.trimEnd();

/** What an example and a task share: an editor, its storage, buttons, a status and the result. */
class CodePanel {
  isRunning = false;
  hasUnsavedEdits = false;
  /** @type {{ requestJson: string, result: RunResult } | null} */
  lastRun = null;

  /**
   * @param {HTMLElement} container
   * @param {string} name for accessible names
   * @param {string} runLabel
   * @param {CodeStorage} savedCode
   */
  constructor(container, name, runLabel, savedCode) {
    this.savedCode = savedCode;
    this.listing = requireElement(container, ".highlight");
    this.publishedOutputs = [...(this.listing.parentElement?.children ?? [])].filter(
      (child) => child !== this.listing,
    );
    this.originalCode = readListing(container);
    this.runLabel = runLabel;
    this.editor = new Editor({
      label: `Code of ${name}`,
      code: this.originalCode,
      onEdit: () => this.handleEdit(),
      onRun: () => this.isRunning || this.runCode(),
    });
    this.runButton = createButton(
      runLabel,
      () => (this.isRunning ? stopPython() : this.runCode()),
      "button primary",
    );
    this.editButton = createButton("Edit", () => {
      this.toggleEditor(true);
      this.editor.focus();
    });
    this.resetButton = createButton("Reset", () => this.resetCode());
    this.progress = element("progress", { hidden: true, ariaLabel: "Python download" });
    this.status = element("span", { role: "status" });
    this.staleNote = element(
      "div",
      { className: "run-stale" },
      "From an earlier version of the code:",
    );
    this.problem = element("div", { className: "run-problem" });
    this.printed = element("div", { className: "run-printed" });
    this.updated = element("div", { className: "run-updated" });
    this.result = createGroup(
      "run-result",
      `Result of ${name}`,
      this.staleNote,
      this.problem,
      this.printed,
      this.updated,
    );
    this.result.tabIndex = 0; // it can scroll
    this.result.hidden = true;
    const controls = [
      this.runButton,
      this.editButton,
      this.resetButton,
      this.status,
      this.progress,
    ];
    this.warning = element("p", { className: "run-warning", role: "status" });
    this.conflictButtons = element(
      "div",
      { className: "run-conflict" },
      createButton("Load the newer code", () => {
        this.loadCode();
        this.editor.focus();
      }),
      createButton("Save this version instead", () => {
        this.savedCode.loadCode();
        this.handleEdit();
        this.editor.focus();
      }),
    );
    this.listing.after(this.editor.root);
    const bar = createGroup("run-bar", `Controls of ${name}`, ...controls);
    container.append(this.result, bar, this.warning, this.conflictButtons);
    watchStorage(() => this.hasUnsavedEdits || this.loadCode());
    this.toggleEditor(false);
  }

  /** @returns {RunRequest} */
  buildRequest() {
    throw new Error("A subclass must implement buildRequest");
  }

  /**
   * @param {RunResult} _result
   * @returns {string}
   */
  formatVerdict(_result) {
    throw new Error("A subclass must implement formatVerdict");
  }

  /** The status when there is no result to report. */
  formatIdleStatus() {
    return "";
  }

  /** @param {keyof typeof STORAGE_MESSAGES} [error] */
  showStorageError(error) {
    this.warning.textContent = error ? STORAGE_MESSAGES[error] : "";
    this.conflictButtons.hidden = error !== "conflict";
  }

  /** @returns {string | undefined} the saved code, if there is any */
  loadCode(defaultCode = this.originalCode) {
    const { code, error } = this.savedCode.loadCode();
    this.editor.setCode(code ?? defaultCode);
    this.hasUnsavedEdits = false;
    this.showStorageError(error);
    this.renderChange();
    return code;
  }

  /** @param {string | null} code null deletes the saved code */
  saveCode(code) {
    const error = this.savedCode.saveCode(code);
    this.hasUnsavedEdits = Boolean(error);
    this.showStorageError(error);
  }

  handleEdit() {
    this.saveCode(this.editor.getCode());
    this.renderChange();
  }

  /** Renders every result that depends on this panel's code. */
  renderChange() {
    this.renderResult();
  }

  /** @param {boolean} isOpen */
  toggleEditor(isOpen) {
    this.editor.root.hidden = this.resetButton.hidden = !isOpen;
    this.listing.hidden = this.editButton.hidden = isOpen;
  }

  /** @param {string} text */
  setStatus(text, className = "") {
    if (this.status.textContent !== text) this.status.textContent = text;
    this.status.className = className;
  }

  /** Shows the last run. Its verdict appears only while the code is the code that it ran. */
  renderResult() {
    const { requestJson, result } = this.lastRun ?? {};
    const isStale = requestJson !== JSON.stringify(this.buildRequest());
    this.problem.textContent = result?.problem || result?.detail || "";
    this.printed.textContent = result?.printed.trimEnd() ?? "";
    this.updated.textContent = result?.updated ?? "";
    const parts = [this.problem, this.printed, this.updated];
    for (const part of parts) part.hidden = !part.textContent;
    this.result.hidden = parts.every((part) => part.hidden);
    this.staleNote.hidden = !isStale;
    if (this.isRunning) return;
    if (!result) this.setStatus(this.formatIdleStatus());
    else if (result.failure)
      this.setStatus(FAILURE_MESSAGES[result.failure], result.failure === "stopped" ? "" : "bad");
    else if (isStale) this.setStatus("The code has changed. Run it again.");
    else this.setStatus(this.formatVerdict(result), result.problem ? "bad" : "good");
  }

  async runCode() {
    const request = this.buildRequest();
    this.isRunning = true;
    this.resetButton.hidden = false;
    this.runButton.textContent = "Stop";
    this.setStatus(isPythonReady() ? "Running…" : "Downloading Python…");
    const result = await runPython(request, ({ progress = 1, running }) => {
      this.progress.hidden = progress >= 1;
      this.progress.value = progress;
      if (running) this.setStatus("Running…");
      else this.setStatus(progress < 1 ? "Downloading Python…" : "Starting Python…");
    });
    this.isRunning = false;
    this.progress.hidden = true;
    this.runButton.textContent = this.runLabel;
    if (!result.failure || result.printed || this.editor.getCode() !== this.originalCode) {
      for (const output of this.publishedOutputs) output.toggleAttribute("hidden", true);
    }
    this.lastRun = { requestJson: JSON.stringify(request), result };
    this.renderResult();
    this.result.scrollTop = 0;
    return result;
  }

  /** Whether the editor holds code that the reader wrote. */
  hasEdits() {
    return this.editor.getCode() !== this.originalCode;
  }

  /** @returns {Promise<boolean>} false if the reader chose to keep their code */
  async resetCode() {
    if (this.hasEdits()) {
      if (!confirm("Delete your code and go back to the original?")) return false;
      this.saveCode(null);
    }
    if (this.isRunning) await stopPython(); // runCode finishes first, and its result is cleared
    this.editor.setCode(this.originalCode);
    this.lastRun = null;
    this.renderChange();
    for (const output of this.publishedOutputs) output.toggleAttribute("hidden", false);
    return true;
  }
}

const exampleContainers = /** @type {HTMLElement[]} */ ([
  ...document.querySelectorAll("article .runnable"),
]);
/** @type {ExamplePanel[]} */
const examples = [];

/**
 * An example is identified by its page and its published code, which rewording leaves alone.
 * Identical blocks are numbered out of their count, so that adding one cannot move an edit.
 * @param {HTMLElement} container
 */
function getExampleId(container) {
  const page = location.pathname.slice(SITE_PATH.length).replace(/index\.html$/, "");
  const code = readListing(container);
  const identical = exampleContainers.filter((other) => readListing(other) === code);
  return `${page}:${identical.indexOf(container) + 1}/${identical.length}:${code}`;
}

class ExamplePanel extends CodePanel {
  /** False while the code is the original, or only has a live chapter's inputs written into it. */
  isEdited = false;

  /** @param {HTMLElement} container */
  constructor(container) {
    const savedCode = new SavedCode(getExampleId(container), EXAMPLE_PREFIX);
    super(container, `block ${examples.length + 1}`, "Run", savedCode);
    this.index = examples.push(this) - 1;
    this.container = container;
    this.liveCode = this.originalCode;
    container.addEventListener("example-code", (event) =>
      this.applyLiveCode(/** @type {CustomEvent<string>} */ (event).detail.trimEnd()),
    );
    this.loadCode();
  }

  /**
   * A live chapter writes the reader's inputs into the code, unless it has an edit not yet run.
   * Resetting the chapter does not delete an edit; only the block's own Reset does, after asking.
   * @param {string} code
   */
  applyLiveCode(code) {
    if (code === this.liveCode) return;
    const keepsEdit = this.isEdited && code === this.originalCode;
    if (keepsEdit) this.lastRun = null;
    else if (this.editor.getCode().trimEnd() === this.liveCode) {
      this.editor.setCode(code);
      if (this.isEdited) this.saveCode(code);
    }
    this.liveCode = code;
    for (const example of examples.slice(this.index)) example.clearStaleResult();
  }

  loadCode() {
    const code = super.loadCode(this.isEdited ? this.liveCode : this.editor.getCode());
    this.isEdited = code !== undefined;
    if (this.isEdited && this.editor.root.hidden) {
      this.toggleEditor(true);
      loadCodeMirror();
    }
    return code;
  }

  /** @param {string | null} code */
  saveCode(code) {
    this.isEdited = code !== null && code !== this.originalCode;
    super.saveCode(this.isEdited ? code : null);
  }

  /**
   * Blocked storage matters only once there is an edit to lose.
   * @param {keyof typeof STORAGE_MESSAGES} [error]
   */
  showStorageError(error) {
    super.showStorageError(error === "blocked" && !this.isEdited ? undefined : error);
  }

  hasEdits() {
    return this.isEdited;
  }

  /** Whether the page's text and outputs describe other code than the editor's. */
  differsFromPage() {
    return this.editor.getCode().trimEnd() !== this.liveCode;
  }

  /** The live chapter keeps the published output up to date, so that replaces a stale result. */
  clearStaleResult() {
    if (this.lastRun?.requestJson === JSON.stringify(this.buildRequest())) return;
    this.lastRun = null;
    this.renderResult();
    for (const output of this.publishedOutputs) output.toggleAttribute("hidden", false);
  }

  /**
   * Tells a live chapter which code its text should follow.
   * @param {ExamplePanel[]} panels
   */
  reportCode(panels) {
    const entries = panels.map((panel) => [panel.container.dataset.line, panel.editor.getCode()]);
    document.dispatchEvent(new CustomEvent("example-run", { detail: Object.fromEntries(entries) }));
  }

  async runCode() {
    const result = await super.runCode();
    const panels = examples.slice(0, this.index + 1);
    const isEdited = panels.some((panel) => panel.differsFromPage());
    if (isEdited && !result.failure && !result.problem) this.reportCode(panels);
    return result;
  }

  /** @returns {RunRequest} */
  buildRequest() {
    return { blocks: examples.slice(0, this.index + 1).map(({ editor }) => editor.getCode()) };
  }

  /** @param {RunResult} result */
  formatVerdict({ printed, problem, updated }) {
    if (problem) return "It ended with an error.";
    const verdict = printed.trim() || updated ? "Done." : "Done. Nothing was printed or updated.";
    const isTextStale =
      !document.documentElement.classList.contains("is-live") &&
      examples.slice(0, this.index + 1).some((example) => example.differsFromPage());
    return isTextStale ? `${verdict} The page’s text still shows the original results.` : verdict;
  }

  formatIdleStatus() {
    return this.differsFromPage() ? "Edited. Run it to see the result." : "";
  }

  /** Later blocks run this one first, so their results become stale too. */
  renderChange() {
    for (const example of examples.slice(this.index)) example.renderResult();
  }

  async resetCode() {
    if (!(await super.resetCode())) return false;
    if (this.liveCode !== this.originalCode) this.reportCode([this]);
    this.toggleEditor(false);
    this.editButton.focus();
    return true;
  }
}

class TaskPanel extends CodePanel {
  /**
   * @param {HTMLElement} container
   * @param {TaskOptions} options
   */
  constructor(container, { savedCode, onVerdict }) {
    const taskId = container.dataset.task ?? "";
    super(container, `task ${taskId}`, "Run tests", savedCode ?? new SavedCode(taskId));
    this.taskId = taskId;
    this.onVerdict = onVerdict;
    container.append(this.result); // last, so that a long report does not move the buttons
    this.toggleEditor(true);
    this.loadCode();
  }

  buildRequest() {
    return { task: this.taskId, code: this.editor.getCode() };
  }

  async runCode() {
    const result = await super.runCode();
    if (!result.failure) this.onVerdict?.(!result.problem);
    return result;
  }

  /** @param {RunResult} result */
  formatVerdict({ problem }) {
    return problem ? "Not yet." : "All tests pass.";
  }
}

/**
 * @typedef {object} TaskOptions
 * @property {CodeStorage} [savedCode] replaces the task's own storage
 * @property {(hasPassed: boolean) => void} [onVerdict] called after each run that completes
 */

/**
 * Turns a `[data-task]` element into an editor with tests.
 * @param {HTMLElement} container
 * @param {TaskOptions} options
 */
export function mountTask(container, options = {}) {
  new TaskPanel(container, options);
}

for (const container of exampleContainers) new ExamplePanel(container);
for (const container of document.querySelectorAll("article [data-task]")) {
  if (container instanceof HTMLElement) mountTask(container);
}
