// Shows the expression behind a bound number. All of a page's numbers share one tab stop, and the
// arrow keys move between them.
const MARGIN = 8; // pixels between the tooltip and the edge of the window

const container = document.querySelector("article, main, [role=main]") ?? document.body;
const tooltip = Object.assign(document.createElement("div"), { id: "expression", hidden: true });
tooltip.setAttribute("role", "tooltip");
container.append(tooltip);

/** @type {HTMLElement | null} */
let describedNumber = null;

/** @returns {HTMLElement[]} */
function listVisibleNumbers() {
  const numbers = /** @type {NodeListOf<HTMLElement>} */ (container.querySelectorAll(".bound"));
  // Some browsers give the contents of a closed <details> a box, though they are not drawn.
  return [...numbers].filter(
    (number) =>
      number.getClientRects().length > 0 && !number.closest("details:not([open]) > :not(summary)"),
  );
}

/** @param {Event} event */
function getTargetNumber({ target }) {
  const number = target instanceof Element ? target.closest(".bound") : null;
  return /** @type {HTMLElement | null} */ (number);
}

function hideTooltip() {
  describedNumber?.removeAttribute("aria-describedby");
  describedNumber = null;
  tooltip.hidden = true;
}

/** @param {HTMLElement} number */
function positionTooltip(number) {
  Object.assign(tooltip.style, { left: "0", top: "0" });
  const origin = tooltip.getBoundingClientRect();
  const box = number.getBoundingClientRect();
  const left = Math.min(box.left, document.documentElement.clientWidth - origin.width - MARGIN);
  const fitsBelow = box.bottom + origin.height + MARGIN <= innerHeight;
  tooltip.style.left = `${Math.max(left, MARGIN) - origin.left}px`;
  tooltip.style.top = `${(fitsBelow ? box.bottom : box.top - origin.height) - origin.top}px`;
}

/** @param {Event} event */
function showTooltip(event) {
  const number = getTargetNumber(event);
  if (event.target === tooltip || number === describedNumber) return;
  hideTooltip();
  if (!number) return;
  // The title serves readers without JavaScript; here it would be a second tooltip.
  number.dataset.expression ??= number.getAttribute("title") ?? "";
  number.removeAttribute("title");
  number.setAttribute("aria-describedby", tooltip.id);
  describedNumber = number;
  tooltip.textContent = number.dataset.expression;
  tooltip.hidden = false;
  positionTooltip(number);
}

/** @param {HTMLElement | undefined} number */
function moveTabStop(number) {
  container.querySelector(".bound[tabindex]")?.removeAttribute("tabindex");
  number?.setAttribute("tabindex", "0");
}

/** @param {KeyboardEvent} event */
function handleKey(event) {
  if (event.key === "Escape") hideTooltip();
  const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
  const number = getTargetNumber(event);
  if (!step || !number) return;
  const numbers = listVisibleNumbers();
  const next = numbers[numbers.indexOf(number) + step];
  if (!next) return;
  event.preventDefault();
  moveTabStop(next);
  next.focus();
}

for (const type of ["focusin", "click"]) document.addEventListener(type, showTooltip);
// Not mouseover: after a tap, an idle mouse can send one, which would hide the tooltip.
document.addEventListener("pointerover", (event) => {
  if (event.pointerType !== "touch") showTooltip(event);
});
container.addEventListener("focusout", hideTooltip);
document.addEventListener("keydown", handleKey);
moveTabStop(listVisibleNumbers()[0]);
