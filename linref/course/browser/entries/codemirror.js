// CodeMirror, configured for Python and coloured as Pygments colours the site's listings.
import {
  defaultKeymap,
  history,
  historyKeymap,
  indentLess,
  indentMore,
} from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import {
  bracketMatching,
  HighlightStyle,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
  syntaxTree,
} from "@codemirror/language";
import { Annotation, RangeSetBuilder } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const BUILTINS = new Set(
  `abs all any bool dict divmod enumerate filter float format int isinstance iter len list map max
  min next object pow print range repr reversed round self set slice sorted str sum super tuple type
  zip`.split(/\s+/),
);
const PROGRAMMATIC_CHANGE = Annotation.define();

/** @param {string} kind the name of one of Material's token colours */
const getColour = (kind) => `var(--md-code-hl-${kind}-color)`;

const TOKEN_STYLE = HighlightStyle.define(
  Object.entries({
    keyword: [tags.keyword, tags.meta],
    name: [tags.bool, tags.null],
    operator: [tags.operator, tags.operatorKeyword],
    punctuation: [tags.punctuation],
    number: [tags.number],
    string: [tags.string, tags.special(tags.brace)],
    special: [tags.escape],
    comment: [tags.comment],
    function: [tags.function(tags.definition(tags.variableName)), tags.definition(tags.className)],
  }).map(([kind, tag]) => ({ tag, color: getColour(kind) })),
);

/**
 * The colour of a token that the grammar's tags do not distinguish, such as a builtin or a module.
 * @param {import("@lezer/common").SyntaxNode} node
 * @param {import("@codemirror/state").EditorState} state
 */
function getContextKind({ name, from, to, parent }, state) {
  if (name === "String" && parent?.name === "ExpressionStatement") return "comment";
  if (name === "FormatSpec" || name === "FormatConversion") return "string";
  if (name !== "VariableName") return undefined;
  if (parent?.name !== "ImportStatement") {
    return BUILTINS.has(state.sliceDoc(from, to)) ? "constant" : undefined;
  }
  const isImportedName = parent.getChild("from") && from > (parent.getChild("import")?.from ?? to);
  return isImportedName ? undefined : "function";
}

const CONTEXT_STYLE = EditorView.decorations.of(({ state, viewport }) => {
  /** @type {RangeSetBuilder<Decoration>} */
  const builder = new RangeSetBuilder();
  syntaxTree(state).iterate({
    ...viewport,
    enter({ node }) {
      const kind = getContextKind(node, state);
      if (!kind) return;
      const attributes = { class: "cm-context", style: `color: ${getColour(kind)}` };
      builder.add(node.from, node.to, Decoration.mark({ attributes }));
    },
  });
  return builder.finish();
});

/** Gives each line its indentation as `--indent`, from which run.css hangs a wrapped line. */
const HANGING_INDENT = EditorView.decorations.of(({ state: { doc }, viewport }) => {
  /** @type {RangeSetBuilder<Decoration>} */
  const builder = new RangeSetBuilder();
  const lastNumber = doc.lineAt(viewport.to).number;
  for (let number = doc.lineAt(viewport.from).number; number <= lastNumber; number++) {
    const { from, text } = doc.line(number);
    const attributes = { style: `--indent: ${text.search(/[^ ]|$/)}ch` };
    builder.add(from, from, Decoration.line({ attributes }));
  }
  return builder.finish();
});

/**
 * @param {object} options
 * @param {string} options.code
 * @param {{ anchor: number, head: number }} options.selection
 * @param {string} options.label the accessible name
 * @param {string} options.hintId the id of the accessible description
 * @param {() => boolean} options.isTabCaptured whether Tab indents, instead of moving the focus
 * @param {() => void} options.onEdit
 * @param {() => void} options.onRun
 */
export function createEditor({ code, selection, label, hintId, isTabCaptured, onEdit, onRun }) {
  const runCode = () => {
    onRun();
    return true;
  };
  const view = new EditorView({
    doc: code,
    selection,
    extensions: [
      pythonLanguage,
      syntaxHighlighting(TOKEN_STYLE),
      CONTEXT_STYLE,
      EditorView.lineWrapping,
      HANGING_INDENT,
      indentUnit.of("    "),
      indentOnInput(),
      bracketMatching(),
      lineNumbers(),
      history(),
      keymap.of([
        { key: "Ctrl-Enter", run: runCode },
        { key: "Meta-Enter", run: runCode },
        {
          key: "Tab",
          run: (target) => isTabCaptured() && indentMore(target),
          shift: (target) => isTabCaptured() && indentLess(target),
        },
        ...defaultKeymap,
        ...historyKeymap,
      ]),
      EditorView.contentAttributes.of({
        "aria-label": label,
        "aria-describedby": hintId,
        tabindex: "0", // axe does not count contenteditable as a scroll region's focusable content
      }),
      EditorView.updateListener.of(({ transactions }) => {
        if (transactions.some((t) => t.docChanged && !t.annotation(PROGRAMMATIC_CHANGE))) onEdit();
      }),
    ],
  });
  return {
    dom: view.dom,
    focus: () => view.focus(),
    getCode: () => view.state.doc.toString(),
    /** @param {string} insert */
    setCode: (insert) =>
      view.dispatch({
        changes: { from: 0, to: view.state.doc.length, insert },
        annotations: PROGRAMMATIC_CHANGE.of(true),
      }),
  };
}
