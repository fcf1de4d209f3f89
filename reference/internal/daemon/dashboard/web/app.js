// Pairing, the choice of view, and keeping the page current.

import { get, isPaired, listen, pair } from "./api.js";
import { refreshChart } from "./chart.js";
import { byId, command, setCommand, visible } from "./dom.js";
import { refreshHistory, refreshStory, showStory } from "./history.js";
import { refreshLog, showLog } from "./log.js";
import { refreshReviews } from "./reviews.js";
import { refreshSessions } from "./sessions.js";

const pollInterval = 2000; // sessions and counts change without a frame
const refreshPause = 250; // keeps a busy agent's frames from using up the rate limit
const healthPatience = 4000;
const themeKey = "grith-ref.theme";

// What each view needs kept current. Its name is that of its element, and of its address.
const views = { overview: [refreshSessions, refreshChart], history: [refreshHistory], session: [refreshStory], audit: [refreshLog] };

let view = "overview";

function showView() {
  for (const id of Object.keys(views)) byId(id).hidden = !isPaired() || id !== view;
  byId("pairing").hidden = isPaired();
  document.querySelector("nav").hidden = !isPaired();
  for (const link of document.querySelectorAll("nav a")) link.setAttribute("aria-current", link.hash === `#${view === "session" ? "history" : view}`);
}

let connected, answering = true, trouble = "", failure = "";

// An open socket says nothing of a daemon that hangs, so "Live" also takes a recent answer.
function showStatus() {
  const live = connected && answering;
  byId("connection").className = `connection ${live ? "allow" : "deny"}`;
  byId("connection").textContent = connected === undefined ? "" : live ? "Live" : connected ? "Not responding" : "Offline";
  const message = answering ? trouble || failure
    : `The daemon does not answer, so this page may be out of date. Try “${command()} daemon restart”.`;
  Object.assign(byId("banner"), { hidden: !message || !isPaired(), textContent: visible(message) });
}

async function watchHealth() {
  try {
    const health = await get("/health", { signal: AbortSignal.timeout(healthPatience) });
    setCommand(health.command);
    answering = true;
    trouble = health.audit_quarantined ? `The audit chain is quarantined, so no session can start. Run “${command()} audit diagnose”. (${health.audit_quarantined})`
      : health.audit_read_only ? `The audit log cannot be written, so no session can start: ${health.audit_read_only}` : "";
  } catch (error) {
    answering = error.status !== undefined; // a refusal is an answer
  }
  showStatus();
  setTimeout(watchHealth, pollInterval);
}

let refreshing = false, stale = false;

async function refresh() {
  stale = true;
  if (refreshing) return;
  refreshing = true;
  while (stale && isPaired()) {
    stale = false;
    const results = await Promise.allSettled([refreshReviews, ...views[view]].map((part) => part()));
    const error = results.find(({ reason }) => reason)?.reason;
    failure = error?.status ? error.message : ""; // watchHealth tells of a daemon that gives no answer
    showStatus();
    await new Promise((resolve) => setTimeout(resolve, refreshPause));
  }
  refreshing = false;
  showView();
}

async function follow() {
  const [, name, argument] = location.hash.match(/^#?(\w*).?(.*)/);
  if (name === "pair") {
    history.replaceState(null, "", "/");
    await pair(argument).catch((error) => { byId("pairing-error").textContent = error.message; });
  }
  view = Object.hasOwn(views, name) ? name : "overview";
  if (view === "audit") showLog(new URLSearchParams(argument));
  if (view === "session") showStory(argument);
  showView();
  refresh();
}

function showConnection(open) {
  connected = open;
  showStatus();
  refresh();
}

const root = document.documentElement;
root.dataset.theme = localStorage.getItem(themeKey) ?? "system";
byId("theme").addEventListener("click", () => {
  const systemDark = matchMedia("(prefers-color-scheme: dark)").matches;
  const dark = root.dataset.theme === "system" ? systemDark : root.dataset.theme === "dark";
  // Choosing what the system shows goes back to following it.
  root.dataset.theme = dark !== systemDark ? "system" : dark ? "light" : "dark";
  localStorage.setItem(themeKey, root.dataset.theme);
});

addEventListener("hashchange", follow);
addEventListener("changed", refresh);
document.addEventListener("visibilitychange", refresh);
setInterval(() => document.hidden || refresh(), pollInterval);
setCommand();
watchHealth();
await follow();
// A hidden tab still counts the waiting calls in its title.
listen((frame) => { if (!document.hidden || frame.type?.startsWith("digest_")) refresh(); }, showConnection);
