// Past and live sessions, and the story of one.

import { get } from "./api.js";
import { byId, command, count, duration, el, link, outcomePill, reconcile, when } from "./dom.js";

const sessionsStep = 100, linesStep = 200, mostShown = 2000;
const sections = {
  gaps: "Gaps in the record", queued: "Queued for review", denied: "Denied outright", sensitive_reads: "Sensitive files read",
  hosts: "Hosts reached", files: "Files", restorable: "What undo can restore", commands: "Commands",
  scratch_files: "Files in .git, caches and temporary folders",
};
const places = { terminal: "at the session's terminal", dashboard: "in the dashboard", cli: "with digest review", api: "through the API" };

function statePill({ state, exit_code }) {
  if (state === "ended") return el("span.pill", exit_code === undefined ? "ended" : `exit ${exit_code}`);
  return el(state === "live" ? "span.pill.allow" : "span.pill.deny", state);
}

const lengthOf = ({ state, started, ended }) =>
  state === "live" || ended ? duration(((ended ? Date.parse(ended) : Date.now()) - Date.parse(started)) / 1000) : "";

function fillRow(row, session) {
  const tally = (n, tone) => el(n > 0 ? `span.${tone}.toned` : "span.muted", n === undefined ? "" : count(n));
  row.replaceChildren(el("span.muted", when(session.started)), statePill(session), el("strong", session.project), el("code", session.command || session.tool),
    el("span.muted", lengthOf(session)), tally(session.queued, "queue"), tally(session.denied, "deny"));
}

let sessionsShown = sessionsStep;

export async function refreshHistory() {
  const { sessions } = await get(`/audit/sessions?limit=${sessionsShown}`);
  const createRow = (session) => {
    const row = Object.assign(el("a.row.past"), { href: `#session/${session.id}` });
    fillRow(row, session);
    return row;
  };
  reconcile(byId("past"), sessions, (session) => `${session.id} ${session.state}`, createRow,
    (row, session) => { row.children[4].textContent = lengthOf(session); });
  byId("no-past").hidden = sessions.length > 0;
  byId("more-past").hidden = sessions.length < sessionsShown || sessionsShown >= mostShown;
}

byId("more-past").addEventListener("click", () => {
  sessionsShown += sessionsStep;
  dispatchEvent(new Event("changed"));
});

let story; // which one is shown, how much of it, and when it is worth reading again

export function showStory(id) {
  story = { id, limit: linesStep, notBefore: 0 };
  for (const part of ["story-head", "story-sections"]) byId(part).replaceChildren();
}

function createLine({ what, subject, answer, by, reason, first }, timed) {
  const how = by && `Answered “${answer.replaceAll("_", " ")}” ${places[by] ?? by}`;
  return el("li", el("span.muted", timed && new Date(first).toLocaleTimeString([], { hourCycle: "h23" })), outcomePill(what),
    el("div", el("code", subject), el("span.muted.times"), (how || reason) && el("p.muted", [how, reason].filter(Boolean).join(" · "))));
}

function createSection(name) {
  const more = Object.assign(el("button.quiet.more"), { type: "button" });
  more.addEventListener("click", () => {
    Object.assign(story, { limit: mostShown, notBefore: 0 });
    dispatchEvent(new Event("changed"));
  });
  const section = el("details.panel.chapter", el("summary", el("strong", sections[name]), el("span.pill.total")), el("ul"), more,
    name === "restorable" && el("p.remedy", "To restore, run ", el("code")));
  return Object.assign(section, { id: `story-${name}`, open: name !== "scratch_files" });
}

function updateSection(section, name, told) {
  const lines = told[name], hidden = told.totals[name] - lines.length;
  section.querySelector(".total").textContent = told.totals[name] > 0 ? count(told.totals[name]) : "none";
  reconcile(section.querySelector("ul"), lines, ({ what, subject, answer, by, reason }) => JSON.stringify([what, subject, answer, by, reason]),
    (line) => createLine(line, name !== "restorable"),
    (item, { times }) => { item.querySelector(".times").textContent = times > 1 && ["queued", "denied", "commands"].includes(name) ? ` × ${count(times)}` : ""; });
  if (name === "restorable") {
    section.querySelector(".remedy").hidden = lines.length === 0;
    section.querySelector(".remedy code").textContent = `${command()} undo ${told.session.id.slice(0, 8)}`;
  }
  Object.assign(section.querySelector(".more"), {
    hidden: hidden === 0, disabled: story.limit === mostShown,
    textContent: story.limit < mostShown ? `Show more (${count(hidden)} left)` : `${count(hidden)} more: ${command()} sessions show --all ${told.session.id.slice(0, 8)}`,
  });
}

function createHead({ session }) {
  const facts = Object.entries({
    Command: el("code", session.command || session.tool),
    Directory: session.directory && el("code", session.directory),
    Profile: session.profile,
    Started: when(session.started),
    Ended: session.ended && `${when(session.ended)}, after ${lengthOf(session)}` +
      (session.end_reason && session.end_reason !== "child_exit" ? ` (${session.end_reason.replaceAll("_", " ")})` : ""),
    Session: el("code", session.id),
    Note: !session.routine_recorded && "Routine activity was not recorded, so only the scored calls are listed.",
  }).filter(([, value]) => value);
  return el("div.panel.story-head",
    el("header", el("h1", session.project || "Session"), statePill(session), link(`#audit?session=${session.id}`, "Its records")),
    el("dl", ...facts.flatMap(([name, value]) => [el("dt", name), el("dd", value)])));
}

export async function refreshStory() {
  const asked = story, began = Date.now();
  if (began < asked.notBefore) return;
  const told = await get(`/audit/sessions/${encodeURIComponent(asked.id)}?limit=${asked.limit}`, { signal: null });
  if (asked !== story) return;
  // Telling a long session is work for the daemon, and one that has ended does not change.
  story.notBefore = told.session.ended ? Infinity : Date.now() + 5 * (Date.now() - began);
  reconcile(byId("story-head"), [told], ({ session }) => JSON.stringify(session), createHead);
  const names = Object.keys(sections).filter((name) => told.totals[name] > 0 || !["gaps", "scratch_files"].includes(name));
  reconcile(byId("story-sections"), names, (name) => name, createSection, (section, name) => updateSection(section, name, told));
}
