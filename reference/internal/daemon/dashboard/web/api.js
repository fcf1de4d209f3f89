// Talking to the daemon.

import { toast } from "./dom.js";

const tokenKey = "grith-ref.dashboard-token";
const reconnectDelay = 1000, patience = 15_000;

const token = () => localStorage.getItem(tokenKey) ?? "";

export const isPaired = () => token() !== "";

/** Sends a request, and throws an Error with the daemon's message and `status` unless it succeeds. */
export async function request(path, options = {}) {
  const response = await fetch(`/api${path}`, { signal: AbortSignal.timeout(patience), ...options, headers: { "x-grith-csrf": token(), "content-type": "application/json" } });
  if (response.ok) return response;
  const body = await response.json().catch(() => ({}));
  if (body.code === "DASHBOARD_AUTH_REQUIRED" || body.code === "CSRF_REQUIRED") localStorage.removeItem(tokenKey);
  throw Object.assign(new Error(body.error ?? `the daemon answered ${response.status}`), { status: response.status });
}

export const get = async (path, options) => (await request(path, options)).json();

const post = async (path, body = {}) => (await request(path, { method: "POST", body: JSON.stringify(body) })).json();

export async function pair(code) {
  localStorage.setItem(tokenKey, (await post("/dashboard/pair", { code })).token);
}

/** Does something for the user, says how it went, and has the page refreshed. */
export async function act(path, done) {
  try {
    toast((await post(path)).warning ?? done);
  } catch (error) {
    toast(`Not done: ${error.message}`);
  }
  dispatchEvent(new Event("changed"));
}

/** Passes each live frame to onFrame, and the state of the connection to onState, for as long as the page lives. */
export function listen(onFrame, onState) {
  const retry = () => setTimeout(listen, reconnectDelay, onFrame, onState);
  if (!isPaired()) return void retry();
  const socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws/live?token=${encodeURIComponent(token())}`);
  socket.onopen = () => onState(true);
  socket.onmessage = (event) => onFrame(JSON.parse(event.data));
  socket.onclose = () => { onState(false); retry(); };
}
