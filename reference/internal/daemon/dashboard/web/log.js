// The searchable audit log.

import { get, request } from "./api.js";
import { breakdown, byId, decisions, el, reconcile, toast } from "./dom.js";

const pageSize = 50, exportLimit = 100_000, typingPause = 200;

let records = [];
let next = null; // where an older page would start
let browsing = false; // older pages are shown, so new records do not replace the list
let latestSearch = 0;

function createRow(record) {
  const routine = record.record_type === "compact";
  const call = record.tool_call_type.includes("(") ? record.tool_call_type : `${record.tool_call_type} ${record.arguments_summary}`;
  const time = new Date(record.timestamp);
  const facts = Object.entries({
    Call: el("code", record.tool_call_type),
    Arguments: el("code", record.arguments_summary),
    Reason: record.decision_reason,
    Outcome: record.enforcement_outcome,
    Filters: breakdown(record.filter_results),
    Session: el("code", record.session_id),
    Record: el("code", `#${record.chain_sequence} · ${record.timestamp} · ${record.record_hash}`),
  }).filter(([, value]) => value);
  return el("details.record",
    el("summary.row",
      el("span.muted", time.toLocaleString([], { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit", second: "2-digit", hourCycle: "h23" })),
      routine ? el("span.pill", "Routine") : el(`span.pill.${record.proxy_action}`, decisions[record.proxy_action]),
      el("code", call),
      el("span.muted", [record.supervised_tool ?? record.plugin_id, record.project_name].filter(Boolean).join(" · ")),
      el("span", routine ? "–" : record.composite_score.toFixed(1))),
    el("dl", ...facts.flatMap(([name, value]) => [el("dt", name), el("dd", value)])));
}

async function load(before) {
  const query = new URLSearchParams(new FormData(byId("filters")));
  const search = ++latestSearch;
  const page = await get(`/audit/search?${query}&limit=${pageSize}&before=${before ?? 0}`);
  if (search !== latestSearch) return;
  records = before ? [...records, ...page.records] : page.records;
  next = page.next;
  reconcile(byId("records"), records, (record) => record.id, createRow);
  byId("older").hidden = next === null;
  byId("no-records").hidden = records.length > 0;
  byId("no-records").textContent = next !== null ? "No recent record matches."
    : query.get("q") || query.get("action") ? "No record matches." : "No decisions have been recorded yet.";
}

function loadOrTell(before) {
  browsing = before !== undefined;
  load(before).catch((error) => toast(error.message));
}

/** Brings in new records, unless the user is reading older or opened ones. */
export async function refreshLog() {
  if (!browsing && !byId("records").querySelector("[open]")) await load();
}

export function searchFor(text) {
  byId("search").value = text;
  loadOrTell();
}

let typing;
byId("filters").addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(() => loadOrTell(), typingPause);
});
byId("filters").addEventListener("submit", (event) => event.preventDefault());
byId("older").addEventListener("click", () => loadOrTell(next));

byId("export").addEventListener("click", async () => {
  try {
    const href = URL.createObjectURL(await (await request(`/audit/export?format=csv&limit=${exportLimit}`)).blob());
    Object.assign(el("a"), { href, download: "audit.csv" }).click();
    URL.revokeObjectURL(href);
  } catch (error) {
    toast(`Not exported: ${error.message}`);
  }
});
