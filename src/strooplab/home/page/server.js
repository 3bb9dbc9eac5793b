// Asking the server, and showing what it refuses beside the button that asked.

import { detail } from "./controls.js";
import { el, redraw } from "./drawing.js";
import { language, t } from "./texts.js";

export const home = {}; // the settings, the limits and the titles
const faults = new Map();
const pending = new Set();

export class Fault extends Error {
  constructor(fault) {
    super(fault.key);
    this.fault = fault;
  }
}

export async function request(path, options) {
  let reply;
  try {
    reply = await fetch(`${path}${path.includes("?") ? "&" : "?"}language=${encodeURIComponent(language())}`, options);
  } catch (error) {
    throw new Fault({ key: error.name === "AbortError" ? "cancelled" : "no_answer" });
  }
  if (reply.ok) return reply.json();
  if (reply.status === 422) throw new Fault((await reply.json()).fault);
  if (reply.status === 403) throw new Fault({ key: "no_answer" });
  throw new Fault({ key: reply.status === 500 ? "crashed" : "refused", detail: await reply.text() });
}

export const ask = (action, form = {}) => request(action, { method: "POST", body: JSON.stringify(form) });

// While the work is under way, a second click on the same place does nothing.
export async function attempt(place, work) {
  if (pending.has(place)) return;
  pending.add(place);
  faults.delete(place);
  try {
    await work();
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    if (error.fault.key !== "cancelled") faults.set(place, error.fault);
  } finally {
    pending.delete(place);
    redraw();
  }
}

export const clearFaults = () => faults.clear();
export const faultAt = (place) => faultBox(faults.get(place));

export const faultBox = (fault) =>
  fault &&
  el("div", { class: "fault", role: "alert" }, el("b", {}, t(`fault.${fault.key}`)), fault.detail && detail(fault.detail));
