// The code editor. It knows nothing of storage or of running code.
// A textarea holds the code until CodeMirror has loaded, so no keystroke is lost meanwhile.
import { element } from "./widgets.js";

/** @typedef {typeof import("../../../linref/course/browser/entries/codemirror.js")} CodeMirror */

const BUNDLE_URL = new URL("../vendor/codemirror.js", import.meta.url);
const THEME_SHORTCUTS = new Set("pn,.sf");

/** @type {CodeMirror | undefined} */
let codeMirror;
/** @type {Editor[]} */
const editors = [];

/** Replaces every editor's textarea. If the download fails, the textareas remain usable. */
export async function loadCodeMirror() {
  codeMirror ??= await import(BUNDLE_URL.href).catch(console.warn);
  for (const editor of editors) editor.attachCodeMirror();
}

/**
 * Material listens on `window` for keys that change the page or open the search. A reader who has
 * just left an editor may still be typing, so they are disabled, except for "/" outside a panel.
 * @param {KeyboardEvent} event
 */
function blockThemeShortcut(event) {
  const isInPanel = event.target instanceof Element && event.target.closest(".runnable, .task");
  if (THEME_SHORTCUTS.has(event.key) || (isInPanel && event.key === "/")) event.stopPropagation();
}

export class Editor {
  #textarea;
  #hint;
  #options;
  /** @type {ReturnType<CodeMirror["createEditor"]> | undefined} */
  #view;
  /** False after Escape, and for a reader who is only tabbing through the page. */
  #isTabCaptured = false;

  /**
   * @param {object} options
   * @param {string} options.label the accessible name
   * @param {string} options.code
   * @param {() => void} options.onEdit called after the reader's edits, but not after setCode
   * @param {() => void} options.onRun called on Ctrl+Enter or Cmd+Enter
   */
  constructor(options) {
    this.#options = options;
    this.#hint = element(
      "div",
      { className: "editor-hint", id: `editor-hint-${editors.push(this)}` },
      "Ctrl+Enter runs. Esc, then Tab, leaves.",
    );
    this.#textarea = element("textarea", {
      ariaLabel: options.label,
      autocapitalize: "off",
      autocomplete: "off", // also disables form restoration, which would bring back an old draft
      autocorrect: false,
      spellcheck: false,
      oninput: () => {
        this.#fitRows();
        options.onEdit();
      },
      onkeydown: (event) => {
        if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) options.onRun();
      },
    });
    this.root = element("div", { className: "editor" }, this.#textarea, this.#hint);
    this.setCode(options.code);
    this.attachCodeMirror();
    this.root.addEventListener("focusin", () => {
      document.addEventListener("keydown", blockThemeShortcut);
      if (!this.#view) loadCodeMirror();
    });
    this.root.addEventListener("focusout", () => {
      if (document.hasFocus()) this.#isTabCaptured = false; // not when the window loses focus
    });
    this.root.addEventListener("click", () => {
      this.#isTabCaptured = true;
    });
    this.root.addEventListener("keydown", ({ key }) => {
      if (key !== "Tab" && key !== "Shift") this.#isTabCaptured = key !== "Escape";
    });
  }

  getCode() {
    return this.#view?.getCode() ?? this.#textarea.value;
  }

  /** @param {string} code */
  setCode(code) {
    if (code === this.getCode()) return;
    this.#view?.setCode(code);
    this.#textarea.value = code;
    this.#fitRows();
  }

  focus() {
    (this.#view ?? this.#textarea).focus();
    this.#isTabCaptured = true;
  }

  /** Replaces the textarea, keeping its code, selection and focus, if CodeMirror has loaded. */
  attachCodeMirror() {
    if (this.#view || !codeMirror) return;
    const { value, selectionStart, selectionEnd } = this.#textarea;
    const wasTabCaptured = this.#isTabCaptured;
    this.#view = codeMirror.createEditor({
      ...this.#options,
      code: value,
      selection: { anchor: selectionStart, head: selectionEnd },
      hintId: this.#hint.id,
      isTabCaptured: () => this.#isTabCaptured,
    });
    this.#textarea.after(this.#view.dom);
    if (document.activeElement === this.#textarea) this.#view.focus();
    this.#textarea.remove();
    this.#isTabCaptured = wasTabCaptured;
  }

  #fitRows() {
    this.#textarea.rows = this.#textarea.value.split("\n").length;
  }
}
