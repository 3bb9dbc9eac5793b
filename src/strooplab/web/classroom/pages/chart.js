// Dot plots: a dot for each pupil, and the class's mean with its interval.

const [LEFT, RIGHT, TOP, FLOOR] = [50, 950, 120, 460];
const LEAST_ROW = 140;

/** Round values that cover the given ones, about six of them. */
export function ticks(values) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const rough = Math.max(high - low, 10) / 6;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].map((times) => times * unit).find((size) => size >= rough);
  const first = Math.floor(low / step);
  const count = Math.max(Math.ceil(high / step) - first, 1);
  return Array.from({ length: count + 1 }, (_, i) => (first + i) * step);
}

/** Heights at which dots at these places do not overlap, and the largest radius that fits. */
export function pile(xs, room, largest = 17) {
  for (let radius = largest; ; radius *= 0.85) {
    const placed = [];
    for (const x of xs) {
      let y = radius;
      const near = placed.filter((dot) => Math.abs(dot.x - x) < 2 * radius).sort((a, b) => a.y - b.y);
      const touches = (dot) => Math.hypot(dot.x - x, dot.y - y) < 2 * radius - 1e-6;
      for (let dot; (dot = near.find(touches)); ) {
        y = dot.y + Math.sqrt(4 * radius ** 2 - (dot.x - x) ** 2);
      }
      placed.push({ x, y });
    }
    const ys = placed.map((dot) => dot.y);
    if (Math.max(...ys) + radius <= room || radius < 2) return { ys, radius };
  }
}

function add(parent, name, attributes, text) {
  const element = parent.appendChild(document.createElementNS(parent.namespaceURI, name));
  for (const key in attributes) element.setAttribute(key, attributes[key]);
  if (text) element.textContent = text;
  return element;
}

const span = ({ ms, ci95_ms }) => ci95_ms ?? [ms, ms];

/** Draws an axis that covers all the findings, with a grid in each band. Gives the place of a value. */
function drawAxis(svg, findings, bands) {
  const [{ difference, axis, unit = "ms" }] = findings;
  const values = findings.flatMap((each) => [...span(each), ...each.dots.map((dot) => dot.ms)]);
  const marks = ticks(difference ? [0, ...values] : values);
  const [first, last, floor] = [marks[0], marks[marks.length - 1], bands[bands.length - 1][1]];
  const x = (value) => LEFT + ((value - first) / (last - first)) * (RIGHT - LEFT);
  for (const mark of marks) {
    const kind = difference && mark === 0 ? "zero" : "grid";
    for (const [y1, y2] of bands) add(svg, "line", { class: kind, x1: x(mark), x2: x(mark), y1, y2 });
    add(svg, "text", { x: x(mark), y: floor + 38 }, `${mark}`.replace("-", "−"));
  }
  add(svg, "text", { x: 500, y: floor + 80 }, unit);
  if (difference && axis.slower && findings.every((each) => each.axis.slower === axis.slower)) {
    add(svg, "text", { class: "start", x: 30, y: floor + 80 }, `← ${axis.faster}`);
    add(svg, "text", { class: "end", x: 970, y: floor + 80 }, `${axis.slower} →`);
  }
  svg.setAttribute("viewBox", `0 0 1000 ${floor + 100}`);
  svg.setAttribute("aria-label", findings.map(({ title, figure }) => `${title}: ${figure}`).join(", "));
  return x;
}

/** The mean at the height `y`, and below it the dots, piled from `floor` up to `top`. */
function drawFinding(svg, finding, x, y, top, floor, largest) {
  const [low, high] = span(finding).map(x);
  add(svg, "rect", { class: "band", x: low, y, width: high - low, height: floor - y });
  add(svg, "line", { class: "mean", x1: low, x2: high, y1: y, y2: y });
  add(svg, "circle", { class: "mean", cx: x(finding.ms), cy: y, r: 11 });
  const { ys, radius } = pile(finding.dots.map((dot) => x(dot.ms)), floor - top, largest);
  finding.dots.forEach((dot, i) => {
    const kind = dot.finished ? "dot" : "dot unfinished";
    const circle = add(svg, "circle", { class: kind, cx: x(dot.ms), cy: floor - ys[i], r: radius * 0.8 });
    add(circle, "title", {}, `${dot.name}: ${Math.round(dot.ms)} ${finding.unit ?? "ms"}`);
  });
}

export function drawChart(svg, finding) {
  const x = drawAxis(svg, [finding], [[55, FLOOR]]);
  drawFinding(svg, finding, x, 75, TOP, FLOOR);
  add(svg, "text", { class: "label", x: Math.min(Math.max(x(finding.ms), 150), 850), y: 42 }, svg.dataset.class);
}

/** Several findings, each with a `label`, one above the other on one axis. */
export function drawRows(svg, findings, least = LEAST_ROW) {
  const height = Math.max((FLOOR + 40) / findings.length, least);
  const bands = findings.map((_, i) => [i * height + 54, (i + 1) * height]);
  const x = drawAxis(svg, findings, bands);
  // Dots of one size, or a row would look weightier than another.
  const piles = findings.map(({ dots }) => pile(dots.map((dot) => x(dot.ms)), height - 82));
  const radius = Math.min(...piles.map((each) => each.radius));
  findings.forEach((finding, i) => {
    const [top, floor] = bands[i];
    const size = Math.min(28, 1080 / finding.label.length);
    add(svg, "text", { class: "task start", x: 30, y: top - 14, "font-size": size }, finding.label);
    add(svg, "text", { class: "label end", x: 970, y: top - 14 }, finding.sum || finding.figure);
    drawFinding(svg, finding, x, top + 12, top + 28, floor, radius);
  });
}
