// Pairing, the choice of view, and keeping the page current.

import { get, isPaired, listen, pair } from "./api.js";
import { refreshChart } from "./chart.js";
import { byId, visible } from "./dom.js";
import { refreshLog, searchFor } from "./log.js";
import { refreshReviews } from "./reviews.js";
import { refreshSessions } from "./sessions.js";

const pollInterval = 2000; // sessions and counts change without a frame
const refreshPause = 250; // keeps a busy agent's frames from using up the rate limit
const themeKey = "grith-ref.theme";

let view = "overview";

function showView() {
  for (const id of ["overview", "audit"]) byId(id).hidden = !isPaired() || id !== view;
  byId("pairing").hidden = isPaired();
  document.querySelector("nav").hidden = !isPaired();
  for (const link of document.querySelectorAll("nav a")) link.setAttribute("aria-current", link.hash === `#${view}`);
}

async function checkHealth() {
  const health = await get("/health");
  if (health.audit_quarantined) {
    throw new Error(`The audit chain is quarantined, so no session can start. Run “grith audit diagnose”. (${health.audit_quarantined})`);
  }
  if (health.audit_read_only) throw new Error(`The audit log cannot be written, so no session can start: ${health.audit_read_only}`);
}

let refreshing = false, stale = false;

async function refresh() {
  stale = true;
  if (refreshing) return;
  refreshing = true;
  while (stale && isPaired()) {
    stale = false;
    const parts = [checkHealth, refreshReviews, ...(view === "audit" ? [refreshLog] : [refreshSessions, refreshChart])];
    const failure = (await Promise.allSettled(parts.map((part) => part()))).find(({ reason }) => reason)?.reason;
    byId("banner").hidden = !failure || !isPaired();
    byId("banner").textContent = failure instanceof TypeError
      ? "The daemon does not answer, so this page may be out of date. Start it with “grith daemon start”."
      : visible(failure?.message ?? "");
    await new Promise((resolve) => setTimeout(resolve, refreshPause));
  }
  refreshing = false;
  showView();
}

async function follow() {
  const [name, argument] = location.hash.slice(1).split("=");
  if (name === "pair") {
    history.replaceState(null, "", "/");
    await pair(argument).catch((error) => { byId("pairing-error").textContent = error.message; });
  }
  view = name === "audit" ? "audit" : "overview";
  if (view === "audit" && argument) searchFor(argument);
  showView();
  refresh();
}

function showConnection(live) {
  byId("connection").className = `connection ${live ? "allow" : "deny"}`;
  byId("connection").textContent = live ? "Live" : "Offline";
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
await follow();
// A hidden tab still counts the waiting calls in its title.
listen((frame) => { if (!document.hidden || frame.type?.startsWith("digest_")) refresh(); }, showConnection);
