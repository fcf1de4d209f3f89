// Building the page. Text only ever enters it as text nodes, never as markup.

export const byId = (id) => document.getElementById(id);

/** Shows the characters that would hide or reorder their neighbours as escapes. */
export function visible(text) {
  return text.replace(/[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu, (c) => `\\u${c.codePointAt(0).toString(16).padStart(4, "0")}`);
}

/** Makes an element from "tag.class.class" and its children; empty children are left out. */
export function el(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  element.append(...children.filter(Boolean).map((child) => (typeof child === "string" ? visible(child) : child)));
  return element;
}

export function button(name, label, onClick) {
  const element = el(name, label);
  element.type = "button";
  element.addEventListener("click", onClick);
  return element;
}

/**
 * Makes the container hold one element for each item, in order. An element that is already there stays, so that a
 * refresh does not take away the focus, a selection or a click in progress.
 */
export function reconcile(container, items, keyOf, create, update = () => {}) {
  const wanted = new Set(items.map(keyOf));
  for (const child of [...container.children]) if (!wanted.has(child.dataset.key)) child.remove();
  const existing = new Map([...container.children].map((child) => [child.dataset.key, child]));
  items.forEach((item, i) => {
    const element = existing.get(keyOf(item)) ?? create(item);
    element.dataset.key = keyOf(item);
    update(element, item);
    if (container.children[i] !== element) container.insertBefore(element, container.children[i] ?? null);
  });
}

export const count = (n) => n.toLocaleString();

export const plural = (n, noun) => `${count(n)} ${noun}${n === 1 ? "" : "s"}`;

export function duration(seconds) {
  const s = Math.max(0, Math.floor(seconds));
  if (s < 60) return `${s} s`;
  if (s < 3600) return `${Math.floor(s / 60)} min`;
  return s < 172800 ? `${Math.floor(s / 3600)} h ${Math.floor((s % 3600) / 60)} min` : `${Math.floor(s / 86400)} days`;
}

export const when = (time) =>
  new Date(time).toLocaleString([], { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit", second: "2-digit", hourCycle: "h23" });

export const link = (href, label) => Object.assign(el("a", label), { href });

const tones = {
  allow: ["allowed", "approved", "created"],
  queue: ["let-through", "read", "deleted"],
  deny: ["denied", "refused", "unattended", "timed-out", "cleared", "withdrawn", "abandoned", "unscored", "lost"],
};

/** Labels an outcome, or a kind of change. */
export function outcomePill(word) {
  const tone = Object.keys(tones).find((tone) => tones[tone].includes(word));
  return el(tone ? `span.pill.${tone}` : "span.pill", word.replace("-", " "));
}

const commandKey = "grith-ref.command";

/** What the user types to run the program. It is remembered, for the hint that is needed when the daemon is gone. */
export const command = () => localStorage.getItem(commandKey) ?? "grith-ref";

export function setCommand(name = command()) {
  localStorage.setItem(commandKey, name);
  for (const hint of document.querySelectorAll(".command")) if (hint.textContent !== name) hint.textContent = name;
}

/** What each filter added to a score, the largest first, each with a bar on a scale of 10. */
export function breakdown(results) {
  const scored = results.filter((result) => result.score !== 0).sort((a, b) => b.score - a.score);
  return scored.length > 0 && el("div.breakdown", ...scored.map(({ filter_name, score, message }) => {
    const bar = el(score < 0 ? "i.allow" : score < 5 ? "i.queue" : "i.deny");
    bar.style.width = `${Math.min(Math.abs(score), 10) * 10}%`;
    return el("div", el("span.points", `${score > 0 ? "+" : ""}${score.toFixed(1)}`), el("span.meter", bar),
      el("span", filter_name), el("span.muted", message));
  }));
}

let toastTimer;

export function toast(message) {
  Object.assign(byId("toast"), { textContent: visible(message), hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => { byId("toast").hidden = true; }, 5000);
}

/** Asks before something that cannot be undone. */
export function confirmed(question, verb) {
  const dialog = byId("confirm");
  byId("confirm-question").textContent = visible(question);
  byId("confirm-yes").textContent = verb;
  dialog.returnValue = "";
  byId("confirm-yes").onclick = () => dialog.close("yes");
  byId("confirm-no").onclick = () => dialog.close();
  dialog.showModal();
  return new Promise((resolve) => {
    // The event is queued, so one that finds the dialog open is of an earlier question.
    dialog.onclose = () => { if (!dialog.open) resolve(dialog.returnValue === "yes"); };
  });
}
