// Places in the counterbalancing, which the pages of one JATOS batch share out among themselves.
// The batch session has an entry for each person: their `number`, when they were last `seen`, and
// how many `sessions` they have finished. Nothing here needs a page.

import { sleep } from "../web/clocks.js";
import { drawn, drawnBy } from "./address.js";

export const RENEW_MS = 120_000;
// So long without anyone's write getting through means that the channel is down.
const PATIENCE_MS = 15_000;

/** Every participant can read the batch session, so it does not hold their codes. */
export const keyOf = (participant) => `p${[1, 2].map((salt) => drawnBy(`${salt}/${participant}`).toString(36)).join("-")}`;

/** How fully a place is taken. Of two that are, a newcomer doubles that of someone who has gone quiet. */
function weightOf({ seen, sessions }, now, idleMs) {
  if (sessions > 0 || now - seen < 2 * RENEW_MS) return 1;
  return now - seen < idleMs ? 0.999 : 0;
}

/** A number in one of the smallest groups, drawn at random, and in that group's emptiest cell. */
export function freeNumber(places, { groups, balanced_after }, { now, idleMs, group }) {
  const count = groups.length || 1;
  const [cells, sizes, taken] = [Array(balanced_after).fill(0), Array(count).fill(0), new Set()];
  for (const place of places.filter((each) => each?.number >= 1)) {
    const weight = weightOf(place, now, idleMs);
    cells[(place.number - 1) % balanced_after] += weight;
    sizes[(place.number - 1) % count] += weight;
    if (weight) taken.add(place.number);
  }
  const least = (indices, of) => indices.filter((i) => of[i] < Math.min(...indices.map((each) => of[each])) + 1e-6);
  const open = group ? [groups.indexOf(group)] : least([...sizes.keys()], sizes);
  const own = open[drawn(open.length)];
  let number = 1 + least([...cells.keys()].filter((cell) => cell % count === own), cells)[0];
  while (taken.has(number)) number += balanced_after;
  return number;
}

/**
 * Stores `change(entry, entries)` under the key, and resolves to it, or to null if it cannot.
 * JATOS refuses a write if another has come first, and the change is then worked out anew.
 */
export async function written(batch, key, change, patienceMs = PATIENCE_MS) {
  for (let tries = 0, count = -1, since; ; tries++) {
    const all = batch.getAll() ?? {};
    const entries = Object.values(all);
    if (entries.length > count) [count, since] = [entries.length, performance.now()];
    const entry = change(all[key], entries);
    try {
      await batch.set(key, entry);
      return entry;
    } catch {
      if (performance.now() - since >= patienceMs) return null;
      await sleep(Math.random() * Math.min(100 * 2 ** tries, 2000));
    }
  }
}
