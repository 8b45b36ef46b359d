// Keeps listings, figure labels and sliders usable on a narrow touch screen.
const MIN_LABEL_SIZE = 11.05; // CSS pixels
const MIN_DRAG_DISTANCE = 6; // CSS pixels
const WIDE_LINE = /.{39}/; // more characters than fit in 360 px at the usual font size

/**
 * Puts each line in its own element, so that a wrapped line can hang from its indentation.
 * @param {Element} listing
 */
function wrapLines(listing) {
  /** @type {Node[][]} */
  const lines = [[]];
  for (const token of [...listing.childNodes]) {
    const parts = (token.textContent ?? "").split("\n");
    for (const [index, text] of parts.entries()) {
      if (index > 0) lines.push([]);
      if (!text) continue;
      const node =
        parts.length === 1 ? token : Object.assign(token.cloneNode(), { textContent: text });
      lines[lines.length - 1].push(node);
    }
  }
  const children = lines.flatMap((nodes) => {
    if (nodes.length === 0) return ["\n"];
    const line = Object.assign(document.createElement("span"), { className: "code-line" });
    line.append(...nodes);
    line.style.setProperty("--indent", `${line.textContent.search(/[^ ]|$/)}ch`);
    return [line, "\n"];
  });
  listing.replaceChildren(...children.slice(0, -1));
}

const panelObserver = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    const panel = /** @type {SVGSVGElement} */ (target);
    const scale = panel.getBoundingClientRect().width / panel.viewBox.baseVal.width;
    if (scale > 0) panel.style.setProperty("--min-label", `${MIN_LABEL_SIZE / scale}px`);
  }
});

/**
 * Can be called again after content is added.
 * @param {Element} article
 */
export function fitContent(article) {
  for (const listing of article.querySelectorAll("pre:not(.output) > code")) {
    if (listing.textContent.trim() && !listing.querySelector(":scope > .code-line")) {
      wrapLines(listing);
    }
  }
  for (const output of article.querySelectorAll("pre.output > code")) {
    const hasAlignedColumns = /^ | {2}/m.test(output.textContent);
    output.classList.toggle("wraps", !hasAlignedColumns);
    output.classList.toggle("is-wide", WIDE_LINE.test(output.textContent));
  }
  for (const panel of article.querySelectorAll(".panels > svg")) panelObserver.observe(panel);
  for (const label of article.querySelectorAll(".panels [style*=font-size]:not([style*=max])")) {
    const { style } = /** @type {SVGElement} */ (label);
    style.fontSize = `max(${style.fontSize},var(--min-label,0px))`;
  }
}

/**
 * A browser moves a slider on `touchstart`, before the direction of the gesture is known. This
 * defers the change until the gesture is a tap or a horizontal drag.
 * @param {TouchEvent} start
 */
function deferSliderInput({ target: slider, changedTouches: [origin] }) {
  if (!(slider instanceof HTMLInputElement) || slider.type !== "range") return;
  const initialValue = slider.value;
  let deferredValue = initialValue;
  let isScrolling = false;
  const controller = new AbortController();
  const options = { capture: true, passive: true, signal: controller.signal };

  /** @param {Event} event */
  const deferInput = (event) => {
    if (event.target !== slider) return;
    event.stopPropagation();
    if (event.type === "input") deferredValue = slider.value;
    slider.value = initialValue;
  };
  const finishGesture = () => {
    controller.abort();
    if (isScrolling || deferredValue === initialValue) return;
    slider.value = deferredValue;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
  };
  /** @param {TouchEvent} move */
  const detectDirection = ({ changedTouches: [touch] }) => {
    const dx = Math.abs(touch.screenX - origin.screenX);
    const dy = Math.abs(touch.screenY - origin.screenY);
    if (isScrolling || Math.max(dx, dy) < MIN_DRAG_DISTANCE) return;
    if (dy > dx) isScrolling = true;
    else finishGesture();
  };
  addEventListener("input", deferInput, options);
  addEventListener("change", deferInput, options);
  addEventListener("touchmove", detectDirection, options);
  addEventListener("touchend", finishGesture, options);
  addEventListener("touchcancel", () => controller.abort(), options);
}

addEventListener("touchstart", deferSliderInput, { capture: true, passive: true });
