// The calls that wait for an answer.

import { act, get } from "./api.js";
import { breakdown, button, byId, confirmed, count, duration, el, plural, reconcile, visible } from "./dom.js";

const answers = [
  { route: "approve", label: "Approve", kind: "primary", done: "Approved", hint: "Allow this target for the rest of the session" },
  { route: "deny", label: "Deny", kind: "danger", done: "Denied", hint: "Refuse the call; the agent goes on" },
  { route: "learn", label: "Learn", done: "Approved and learned", hint: "Approve, and save for this profile:", keeps: true },
  { route: "allow-always", label: "Always allow", done: "Always allowed", hint: "Approve, and allow exactly this in later sessions", keeps: true },
  { route: "unlock-egress", label: "Unlock", done: "Approved, lifting containment", hint: "Approve, and lift the session's timed containment" },
  { route: "escalate", label: "Escalate", done: "Escalated", hint: "Flag it for someone else; the call stays held" },
  { route: "deny-terminate", label: "End session", done: "Denied, ending the session", hint: "Deny, and stop the agent", asks: true },
];

// A card takes no answer for this long after it appears or moves. The second half of a double click, or a click that
// was meant for the card before, would otherwise answer a call that the user has not read.
const settlingTime = 1000;
const places = new WeakMap();

/** Notes where each card's buttons are, and disarms those that are not where they were. */
function watchPlaces() {
  for (const card of byId("reviews").children) {
    const actions = card.querySelector(".actions"), { top, height } = actions.getBoundingClientRect();
    const place = height > 0 ? Math.round(top + scrollY) : null, was = places.get(card);
    if (was && place !== null && was.place !== null && Math.abs(was.place - place) <= 1) continue;
    clearTimeout(was?.timer);
    actions.ariaDisabled = "true";
    places.set(card, { place, timer: place !== null && setTimeout(() => { actions.ariaDisabled = "false"; }, settlingTime) });
  }
}

async function answer(click, card, item, { route, label, done, asks }) {
  watchPlaces();
  if (click.detail > 1 || card.ariaBusy === "true" || card.querySelector(".actions").ariaDisabled === "true") return;
  if (asks && !(await confirmed("Deny this call and stop the agent that made it?", label))) return;
  card.ariaBusy = "true";
  await act(`/digest/${item.id}/${route}`, `${done}: ${item.arguments_summary}`);
  card.ariaBusy = "false";
}

function createCard(item) {
  const tone = item.severity === "high" || item.severity === "critical" ? "deny" : "queue";
  const actions = el("div.actions");
  const card = el("article.panel.review",
    el(`header.${tone}`, el("strong", item.tool_call_type), el("span.pill", item.severity),
      item.status === "escalated" && el("span.pill.queue", "escalated"),
      el("span.muted", [item.plugin_id.replace(/^supervisor:/, ""), item.task_context].filter(Boolean).join(" · ")),
      el("span.score", item.composite_score.toFixed(1))),
    el("code.target", item.arguments_summary),
    el("p.muted", item.hold && el("span", "Asked by ", el("strong.process", item.hold.process), ` (pid ${item.hold.pid}) · `), el("span.age")),
    item.decision_reason && el("p.muted", item.decision_reason),
    breakdown(item.filter_breakdown), actions);
  card.tabIndex = -1;
  const rules = item.hold?.rules ?? [];
  for (const choice of answers.filter(({ route, keeps }) => (keeps ? rules.length > 0 : route !== "escalate" || item.status === "pending"))) {
    const element = button(`button.${choice.kind ?? "quiet"}`, choice.label, (click) => answer(click, card, item, choice));
    Object.assign(element, { title: choice.route === "learn" ? visible(`${choice.hint} ${rules.join(", ")}`) : choice.hint, name: choice.route });
    actions.append(element);
  }
  return card;
}

function showAge(card, item) {
  const left = item.hold && Math.max(0, Math.ceil((Date.parse(item.hold.deadline) - Date.now()) / 1000));
  card.querySelector(".age").textContent = item.hold
    ? `denied in ${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")} unless you answer`
    : `held ${duration((Date.now() - Date.parse(item.created_at)) / 1000)}`;
}

let held = [];

/** Shows the held calls. If the focus was in a card that has gone, it goes to the one in its place, but not to a button. */
function showCards() {
  const cards = byId("reviews").children, focused = [...cards].findIndex((card) => card.contains(document.activeElement));
  reconcile(byId("reviews"), held, (item) => `${item.id} ${item.status}`, createCard, showAge);
  if (focused >= 0 && !byId("reviews").contains(document.activeElement)) {
    (cards[Math.min(focused, cards.length - 1)] ?? byId("reviews-title")).focus({ preventScroll: true });
  }
  watchPlaces();
}

setInterval(showCards, 500);

export async function refreshReviews() {
  const [waiting, open] = await Promise.all([get("/digest?limit=100&actionable=true"), get("/digest?limit=100")]);
  // Oldest first: a new card must never appear under a pointer that was about to approve another.
  const items = waiting.items.sort((a, b) => Date.parse(a.created_at) - Date.parse(b.created_at));
  held = items;
  showCards();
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
    el("li", el("span.pill.queue", item.composite_score.toFixed(1)), el("code", `${item.tool_call_type} ${item.arguments_summary}`),
      item.repeats && el("span.muted", `× ${count(item.repeats + 1)}`)));
}

byId("clear-all").addEventListener("click", async () => {
  if (await confirmed("Clear the queue? Every call that is still held will be denied.", "Clear all")) {
    await act("/digest/clear-all", "Cleared the queue");
  }
});
