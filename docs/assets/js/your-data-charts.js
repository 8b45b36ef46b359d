// Draws the report's plots with Observable Plot, which is fetched on first use.
import { element } from "./widgets.js";

/**
 * @typedef {{ x: number, y: number, label: string, isFlagged: boolean }} Point
 * @typedef {{ title: string, caption: string, note: string, link: string, lesson: string,
 *   xLabel: string, yLabel: string, points: Point[], curve: number[][], guide: number[][] }} Chart
 * @typedef {typeof import("../../../linref/course/browser/entries/plot.js")} PlotLibrary
 */

const SITE_URL = new URL("../../", import.meta.url);
const MISSING_LIBRARY =
  "The plotting library could not be loaded. Check your connection. If you built this site, run npm ci and build it again.";
const [DATA, MODEL, GUIDE] = ["0072b2", "d55e00", "767676"].map(
  (hex) => `var(--ink-${hex}, #${hex})`,
);
const DENSE_POINT_COUNT = 150;

/** @type {(link: string, lesson: string) => HTMLElement} opens a tab, so that the table is kept */
export const createLessonLink = (link, lesson) =>
  element("a", { href: new URL(link, SITE_URL).href, target: "_blank" }, `Learn: ${lesson}`);

/** @type {(Plot: PlotLibrary, chart: Chart) => Element} */
function drawChart(Plot, { title, xLabel, yLabel, points, curve, guide }) {
  const flagged = points.filter((point) => point.isFlagged);
  const isDense = points.length > DENSE_POINT_COUNT;
  const position = { x: "x", y: "y" };
  const xValues = [...points.map(({ x }) => x), ...[...curve, ...guide].map(([x]) => x)];
  const middleX = (Math.min(...xValues) + Math.max(...xValues)) / 2;
  // A label extends towards the middle, so that it stays clear of the y axis and the right edge.
  const leftPoints = flagged.filter(({ x }) => x < middleX);
  const rightPoints = flagged.filter(({ x }) => x >= middleX);
  const label = { ...position, text: "label", dy: -15 };
  const svg = Plot.plot({
    width: 340,
    height: 260,
    marginLeft: 52,
    marginTop: 28,
    marginRight: 24,
    marginBottom: 40,
    inset: 8,
    style: { fontSize: "12px", fontFamily: "inherit" },
    x: { label: xLabel, labelAnchor: "center", labelArrow: false, ticks: 4, line: true },
    y: { label: yLabel, labelArrow: false, ticks: 5, line: true },
    marks: [
      Plot.line(guide, { stroke: GUIDE, strokeDasharray: "4 4" }),
      Plot.dot(points, {
        ...position,
        fill: DATA,
        r: isDense ? 2 : 3.5,
        fillOpacity: isDense ? 0.5 : 0.9,
      }),
      Plot.line(curve, { stroke: MODEL, strokeWidth: 2 }),
      Plot.dot(flagged, { ...position, r: 7, stroke: "currentColor" }),
      Plot.text(leftPoints, { ...label, textAnchor: "start", dx: -4 }),
      Plot.text(rightPoints, { ...label, textAnchor: "end", dx: 12 }),
      Plot.tip(points, Plot.pointer({ ...position, title: "label" })),
    ],
  });
  // Plot labels its groups, which ARIA forbids without a role. The picture is one image.
  for (const group of svg.querySelectorAll("[aria-label]")) group.removeAttribute("aria-label");
  return Object.assign(svg, { role: "img", ariaLabel: `${title}: ${yLabel} against ${xLabel}` });
}

/** @type {(container: HTMLElement, charts: Chart[]) => Promise<void>} */
export async function renderCharts(container, charts) {
  /** @type {PlotLibrary | null} */
  const Plot = await import(new URL("assets/vendor/plot.js", SITE_URL).href).catch(() => null);
  if (!Plot)
    return container.replaceChildren(element("p", { className: "data-warning" }, MISSING_LIBRARY));
  const figures = charts.map((chart) => {
    const caption = element(
      "figcaption",
      {},
      `${chart.caption} ${chart.note} `,
      createLessonLink(chart.link, chart.lesson),
    );
    return element("figure", {}, element("h4", {}, chart.title), drawChart(Plot, chart), caption);
  });
  container.replaceChildren(...figures);
}
