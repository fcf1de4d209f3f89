// What became of the scored calls over time, and their totals.

import { get } from "./api.js";
import { byId, count } from "./dom.js";

const width = 440, height = 190, left = 38, top = 8, bottom = 22;
const hourMs = 3600_000;
const parts = [
  { key: "allowed", tone: "allow", label: "allowed" },
  { key: "passed", tone: "queue", label: "queued and then allowed" },
  { key: "denied", tone: "deny", label: "denied" },
];

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** One bucket an hour for a single day, else one for each 24 hours; the last ends with the present hour. */
function bucketsOf(hours, days) {
  const [length, size] = days === 1 ? [24, hourMs] : [days, 24 * hourMs];
  const end = (Math.floor(Date.now() / hourMs) + 1) * hourMs;
  const buckets = Array.from({ length }, (_, i) => {
    const start = end - (length - i) * size;
    const label = new Date(start + size - hourMs).toLocaleString([], days === 1 ? { timeStyle: "short", hourCycle: "h23" } : { day: "numeric", month: "short" });
    return { start, label, allowed: 0, passed: 0, denied: 0, queued: 0, total: 0 };
  });
  for (const hour of hours) {
    const bucket = buckets.findLast(({ start }) => start <= Date.parse(hour.start));
    if (!bucket) continue;
    for (const key of ["allowed", "passed", "denied", "queued"]) bucket[key] += hour[key];
    bucket.total = bucket.allowed + bucket.passed + bucket.denied;
  }
  return buckets;
}

/** The least round number that is at least n and has a whole half. */
function ceiling(n) {
  const magnitude = 10 ** Math.floor(Math.log10(Math.max(n, 1)));
  return [2, 4, 6, 8, 10].map((step) => step * magnitude).find((candidate) => candidate >= n);
}

function draw(buckets) {
  const most = ceiling(Math.max(...buckets.map(({ total }) => total)));
  const base = height - bottom, scale = (base - top) / most, slot = (width - left) / buckets.length;
  const grid = [0, most / 2, most].flatMap((value) => {
    const y = base - value * scale;
    return [svg("line", { x1: left, x2: width, y1: y, y2: y }),
      svg("text", { x: left - 7, y: y + 4, "text-anchor": "end" }, value.toLocaleString([], { notation: "compact" }))];
  });
  const labelEvery = Math.ceil(buckets.length / 7);
  const bars = buckets.map((bucket, i) => {
    const x = left + i * slot;
    const bar = svg("g", {}, svg("title", {}, `${bucket.label}: ${parts.map(({ key, label }) => `${count(bucket[key])} ${label}`).join(", ")}`),
      svg("rect", { x, y: top, width: slot, height: base - top }));
    let y = base;
    for (const { key, tone } of parts.filter(({ key }) => bucket[key] > 0)) {
      // A single denial among thousands of allowed calls must still show.
      const tall = Math.max(bucket[key] * scale, 2);
      y -= tall;
      bar.append(svg("rect", { class: tone, x: x + slot * 0.16, y, width: slot * 0.68, height: tall }));
    }
    if (i % labelEvery === 0) bar.append(svg("text", { x: x + slot / 2, y: height - 5, "text-anchor": "middle" }, bucket.label));
    return bar;
  });
  return svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "Allowed and denied calls over time" }, ...grid, ...bars);
}

let drawn;

export async function refreshChart() {
  const range = byId("range").querySelector(":checked");
  const days = Number(range.value);
  const buckets = bucketsOf((await get(`/audit/outcomes?hours=${days * 24}`)).hours, days);
  // Redrawing what has not changed would close the tooltip under the pointer.
  if (!range.checked || drawn === JSON.stringify(buckets)) return;
  drawn = JSON.stringify(buckets);
  byId("chart").replaceChildren(draw(buckets));
  const sum = (key) => buckets.reduce((total, bucket) => total + bucket[key], 0);
  const period = range.parentElement.textContent;
  const share = (n) => `${(n / (sum("total") || 1)).toLocaleString([], { style: "percent", maximumFractionDigits: 1 })} in ${period}`;
  for (const [tone, n, remark] of [
    ["allow", sum("allowed") + sum("passed"), share(sum("allowed") + sum("passed"))],
    ["queue", sum("queued"), `${count(sum("passed"))} of them allowed`],
    ["deny", sum("denied"), share(sum("denied"))],
  ]) {
    byId(`tile-${tone}`).textContent = count(n);
    byId(`share-${tone}`).textContent = remark;
  }
}

byId("range").addEventListener("change", () => dispatchEvent(new Event("changed")));
