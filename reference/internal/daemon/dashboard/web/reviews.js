// The calls that wait for an answer.

import { act, get } from "./api.js";
import { breakdown, button, byId, confirmed, count, duration, el, plural, reconcile } from "./dom.js";

const answers = [
  { route: "approve", label: "Approve", kind: "primary", done: "Approved", hint: "Allow this target for the rest of the session" },
  { route: "deny", label: "Deny", kind: "danger", done: "Denied", hint: "Refuse the call; the agent goes on" },
  { route: "learn", label: "Learn", done: "Approved and learned", hint: "Approve, and save a rule for this profile" },
  { route: "allow-always", label: "Always allow", done: "Always allowed", hint: "Approve, and add the target to your allowlist" },
  { route: "unlock-egress", label: "Unlock", done: "Approved, lifting containment", hint: "Approve, and lift the session's timed containment" },
  { route: "escalate", label: "Escalate", done: "Escalated", hint: "Flag it for someone else; the call stays held" },
  { route: "deny-terminate", label: "End session", done: "Denied, ending the session", hint: "Deny, and stop the agent", asks: true },
];

async function answer(card, item, { route, label, done, asks }) {
  if (asks && !(await confirmed("Deny this call and stop the agent that made it?", label))) return;
  card.inert = true;
  await act(`/digest/${item.id}/${route}`, `${done}: ${item.arguments_summary}`);
  card.inert = false;
}

function createCard(item) {
  const tone = item.severity === "high" || item.severity === "critical" ? "deny" : "queue";
  const actions = el("div.actions");
  const card = el("article.panel.review",
    el(`header.${tone}`, el("strong", item.tool_call_type), el("span.pill", item.severity),
      item.status === "escalated" && el("span.pill.queue", "escalated"),
      el("span.muted", [item.plugin_id.replace(/^supervisor:/, ""), item.task_context].filter(Boolean).join(" · "), el("span.age")),
      el("span.score", item.composite_score.toFixed(1))),
    el("code.target", item.arguments_summary),
    item.decision_reason && el("p.muted", item.decision_reason),
    breakdown(item.filter_breakdown), actions);
  for (const choice of answers.filter(({ route }) => route !== "escalate" || item.status === "pending")) {
    const element = button(`button.${choice.kind ?? "quiet"}`, choice.label, () => answer(card, item, choice));
    Object.assign(element, { title: choice.hint, name: choice.route });
    actions.append(element);
  }
  return card;
}

function showAge(card, item) {
  card.querySelector(".age").textContent = ` · held ${duration((Date.now() - Date.parse(item.created_at)) / 1000)}`;
}

export async function refreshReviews() {
  const [waiting, open] = await Promise.all([get("/digest?limit=100&actionable=true"), get("/digest?limit=100")]);
  // Oldest first: a new card must never appear under a pointer that was about to approve another.
  const items = waiting.items.sort((a, b) => Date.parse(a.created_at) - Date.parse(b.created_at));
  reconcile(byId("reviews"), items, (item) => `${item.id} ${item.status}`, createCard, showAge);
  const shown = count(items.length) + (items.length === waiting.limit ? "+" : "");
  byId("no-reviews").hidden = items.length > 0;
  byId("tile-waiting").textContent = shown;
  Object.assign(byId("waiting-badge"), { textContent: shown, hidden: items.length === 0 });
  document.title = items.length > 0 ? `(${shown}) grith-ref` : "grith-ref";

  const noted = open.items.filter((item) => item.informational_only);
  byId("clear-all").hidden = open.total === 0;
  byId("noted").hidden = noted.length === 0;
  byId("noted-title").textContent = `${plural(Math.max(open.total - items.length, 0), "call")} settled without a prompt`;
  reconcile(byId("noted-items"), noted, (item) => item.id, (item) =>
    el("li", el("span.pill.queue", item.composite_score.toFixed(1)), el("code", `${item.tool_call_type} ${item.arguments_summary}`)));
}

byId("clear-all").addEventListener("click", async () => {
  if (await confirmed("Clear the queue? Every call that is still held will be denied.", "Clear all")) {
    await act("/digest/clear-all", "Cleared the queue");
  }
});
