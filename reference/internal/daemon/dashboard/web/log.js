// The searchable audit log. What it shows is in the address, so a view can be reloaded, shared and gone back to.

import { get, request } from "./api.js";
import { breakdown, byId, el, link, outcomePill, reconcile, toast, when } from "./dom.js";

const pageSize = 50, exportLimit = 100_000, typingPause = 200;
const decisions = { allow: "Allow", queue: "Queue", deny: "Deny" };
const events = { session_start: "Session started", session_end: "Session ended", session_activity: "Activity", audit_gap: "Gap in the log" };
const form = byId("filters");

let records = []; // the latest first
let next = null; // where an older page would start
let browsing = false; // older pages are shown, and stay when new records come
let shownQuery;

const notesOf = (record) => (record.execution_result ?? "").split("\n").filter(Boolean).map((line) => line.replace("\t", " "));

function createRow(record) {
  const event = events[record.tool_call_type];
  const scored = !event && record.record_type === "full";
  const call = event ? `${event}: ${record.decision_reason ?? notesOf(record).slice(0, 3).join(", ")}`
    : record.tool_call_type.includes("(") ? record.tool_call_type : `${record.tool_call_type} ${record.arguments_summary}`;
  const facts = Object.entries({
    Call: !event && el("code", record.tool_call_type),
    Arguments: !event && el("code", record.arguments_summary),
    Reason: record.decision_reason,
    Notes: record.execution_result && el("div", ...notesOf(record).map((note) => el("div", el("code", note)))),
    Filters: breakdown(record.filter_results),
    Session: link(`#session/${record.session_id}`, el("code", record.session_id)),
    Record: el("code", `#${record.chain_sequence} · ${record.timestamp} · ${record.record_hash}`),
  }).filter(([, value]) => value);
  return el("details.record",
    el("summary.row",
      el("span.muted", when(record.timestamp)),
      el("span.muted", scored ? decisions[record.proxy_action] : event ? "" : "Routine"),
      record.tool_call_type === "audit_gap" ? outcomePill("lost") : record.outcome ? outcomePill(record.outcome) : el("span"),
      el("code", call),
      el("span.muted", [record.supervised_tool ?? record.plugin_id, record.project_name].filter(Boolean).join(" · ")),
      el("span", scored ? record.composite_score.toFixed(1) : "")),
    el("dl", ...facts.flatMap(([name, value]) => [el("dt", name), el("dd", value)])));
}

/** The filters that are set, as the address has them. */
const chosen = () => new URLSearchParams([...new FormData(form)].filter(([, value]) => value.trim() !== ""));

/** The same as the API takes them. Queued is a decision, and the other two are outcomes. */
function query() {
  const query = chosen(), show = query.get("show") ?? "";
  query.delete("show");
  query.set("outcome", show === "queued" ? "" : show);
  if (show === "queued") query.set("action", "queue");
  return query.toString();
}

async function load(before) {
  const asked = query();
  const page = await get(`/audit/search?${asked}&limit=${pageSize}&before=${before ?? 0}`);
  if (asked !== query()) return;
  if (asked !== shownQuery) [records, browsing, shownQuery] = [[], false, asked];
  // What the user has paged to stays, unless so much is new that there would be a hole above it. An open row always stays.
  const joins = before !== undefined || (browsing && page.records.some(({ id }) => id === records[0]?.id));
  const open = new Set([...byId("records").querySelectorAll("[open]")].map((row) => row.dataset.key));
  const kept = records.filter(({ id }) => joins || open.has(id));
  records = [...new Map([...kept, ...page.records].map((record) => [record.id, record])).values()].sort((a, b) => b.chain_sequence - a.chain_sequence);
  if (before !== undefined || !joins) next = page.next;
  browsing = joins;
  reconcile(byId("records"), records, (record) => record.id, createRow);
  byId("older").hidden = next === null;
  byId("no-records").hidden = records.length > 0;
  byId("no-records").textContent = next !== null ? "No recent record matches."
    : chosen().size > 0 ? "No record matches." : "No decisions have been recorded yet.";
}

export const refreshLog = () => load();

const loadOrTell = (before) => load(before).catch((error) => toast(error.message));

/** Sets the filters from the address. */
export function showLog(params) {
  for (const name of ["q", "session", "show"]) form.elements[name].value = params.get(name) ?? "";
  if (!params.has("show")) form.querySelector("[name=show]").checked = true;
  form.elements.include.checked = params.has("include");
  byId("session-filter").hidden = !params.has("session");
  byId("session-filter").textContent = `Session ${params.get("session")?.slice(0, 8)} ×`;
}

function filtersChanged() {
  if (location.hash.startsWith("#audit")) history.replaceState(null, "", chosen().size > 0 ? `#audit?${chosen()}` : "#audit");
  loadOrTell();
}

let typing;
form.addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(filtersChanged, typingPause);
});
form.addEventListener("submit", (event) => event.preventDefault());
byId("session-filter").addEventListener("click", () => {
  form.elements.session.value = "";
  byId("session-filter").hidden = true;
  byId("search").focus();
  filtersChanged();
});
byId("older").addEventListener("click", () => loadOrTell(next));

byId("export").addEventListener("click", async () => {
  try {
    const href = URL.createObjectURL(await (await request(`/audit/export?format=csv&limit=${exportLimit}&${query()}`, { signal: null })).blob());
    Object.assign(el("a"), { href, download: "audit.csv" }).click();
    URL.revokeObjectURL(href);
  } catch (error) {
    toast(`Not exported: ${error.message}`);
  }
});
