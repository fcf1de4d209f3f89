// Allowed, queued and denied calls over time, and their totals.

import { get } from "./api.js";
import { byId, count, decisions } from "./dom.js";

const width = 440, height = 190, left = 38, top = 8, bottom = 22;
const hourMs = 3600_000;
const tones = Object.keys(decisions);

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** One bucket an hour for a single day, else one for each local day; the last holds the present. */
function bucketsOf(hours, days) {
  const length = days === 1 ? 24 : days;
  const buckets = Array.from({ length }, (_, i) => {
    const now = new Date(), back = length - 1 - i;
    const start = days === 1
      ? new Date((Math.floor(now / hourMs) - back) * hourMs)
      : new Date(now.getFullYear(), now.getMonth(), now.getDate() - back);
    const label = start.toLocaleString([], days === 1 ? { timeStyle: "short", hourCycle: "h23" } : { day: "numeric", month: "short" });
    return { start, label, allow: 0, queue: 0, deny: 0, total: 0 };
  });
  for (const hour of hours) {
    const bucket = buckets.findLast(({ start }) => start <= Date.parse(hour.start));
    if (bucket) for (const key of [...tones, "total"]) bucket[key] += hour[key];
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
    const bar = svg("g", {}, svg("title", {}, `${bucket.label}: ${tones.map((tone) => `${count(bucket[tone])} ${decisions[tone].toLowerCase()}`).join(", ")}`),
      svg("rect", { x, y: top, width: slot, height: base - top }));
    let y = base;
    for (const tone of tones.filter((tone) => bucket[tone] > 0)) {
      // A single denial among thousands of allowed calls must still show.
      const tall = Math.max(bucket[tone] * scale, 2);
      y -= tall;
      bar.append(svg("rect", { class: tone, x: x + slot * 0.16, y, width: slot * 0.68, height: tall }));
    }
    if (i % labelEvery === 0) bar.append(svg("text", { x: x + slot / 2, y: height - 5, "text-anchor": "middle" }, bucket.label));
    return bar;
  });
  return svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "Allowed, queued and denied calls over time" }, ...grid, ...bars);
}

let drawn;

export async function refreshChart() {
  const range = byId("range").querySelector(":checked");
  const days = Number(range.value);
  const buckets = bucketsOf((await get(`/analytics/timeline?days=${days}`)).hours, days);
  // Redrawing what has not changed would close the tooltip under the pointer.
  if (!range.checked || drawn === JSON.stringify(buckets)) return;
  drawn = JSON.stringify(buckets);
  byId("chart").replaceChildren(draw(buckets));
  const sum = (key) => buckets.reduce((total, bucket) => total + bucket[key], 0);
  for (const tone of tones) {
    const share = (sum(tone) / (sum("total") || 1)).toLocaleString([], { style: "percent", maximumFractionDigits: 1 });
    byId(`tile-${tone}`).textContent = count(sum(tone));
    byId(`share-${tone}`).textContent = `${share} in ${range.parentElement.textContent}`;
  }
}

byId("range").addEventListener("change", () => dispatchEvent(new Event("changed")));
