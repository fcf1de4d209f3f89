// The agents that are being supervised.

import { act, get } from "./api.js";
import { button, byId, confirmed, count, duration, el, link, plural, reconcile, visible } from "./dom.js";

function createCard(session) {
  const story = link(`#session/${session.id}`, "What it did");
  const stop = button("button.quiet.stop", "Stop", async () => {
    if (await confirmed(`Stop ${session.tool_name} and everything it started?`, "Stop")) {
      await act(`/supervisor/sessions/${session.id}/kill`, `Stopped ${session.tool_name}`);
    }
  });
  return el("article.panel.session",
    el("header", el("strong", session.tool_name), el("span.muted", session.project_name), el("span.pill.deny.contained"), story, stop),
    el("p.muted.where"), el("div.counts"));
}

function updateCard(card, session) {
  const contained = session.containment_remaining_seconds ?? 0;
  Object.assign(card.querySelector(".contained"), { hidden: contained === 0, textContent: `contained for ${duration(contained)}` });
  card.querySelector(".where").textContent =
    visible([session.cwd, `pid ${session.root_pid}`, `up ${duration(session.uptime_seconds)}`].filter(Boolean).join(" · "));
  card.querySelector(".counts").replaceChildren(...[["allow", "allowed"], ["queue", "queued"], ["deny", "denied"]].map(([tone, word]) =>
    el("span", el(`i.swatch.${tone}`), `${count(session.stats[`total_${word}`])} ${word}`)));
}

export async function refreshSessions() {
  const { sessions } = await get("/supervisor/sessions");
  reconcile(byId("sessions"), sessions, (session) => session.id, createCard, updateCard);
  byId("no-sessions").hidden = sessions.length > 0;
  byId("tile-sessions").textContent = plural(sessions.length, "live session");
}
