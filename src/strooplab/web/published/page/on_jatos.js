// A page on a JATOS server: it claims a place, sends its answers, and ends the run.
// `jatos` is the server's own library, which talks only to the server that the page came from.
/* global jatos */

import { sleep } from "../web/clocks.js";
import { allot } from "./address.js";
import { completionLink, offer } from "./handing_in.js";
import { $, showNotice, showPanel } from "./panels.js";
import { freeNumber, keyOf, RENEW_MS, written } from "./places.js";
import { Sender } from "./sending.js";

const LOOK_EVERY_MS = 100;
// After so long without a confirmation, the file and the code are offered. Sending goes on.
const PATIENCE_MS = 15_000;
const LEAVE_AFTER_MS = 3000;
const HOUR_MS = 3_600_000;

// A reload stays in its run, and opening the study's link again begins another.
const thisRun = () => location.pathname;

let clockOffMs = 0;
const serverTime = () => Date.now() + clockOffMs;

/** The link's query and the folder for storage, or null if JATOS could not be reached. */
export async function jatosHost(study) {
  if (!window.jatos) return null;
  showNotice(study.texts.connecting);
  await new Promise((resolve) => jatos.onLoad(resolve));
  if (!jatos.urlQueryParameters) return null;
  // Its own retries would hold back the offer of the file for minutes.
  Object.assign(jatos, { httpRetry: 0, httpTimeout: PATIENCE_MS });
  // JATOS's cookie says when this page was served. A participant's own clock may be hours off.
  clockOffMs = Number(jatos.creationTime) - performance.timeOrigin || 0;
  const query = new URLSearchParams(jatos.urlQueryParameters);
  if (query.get("code") === jatos.studyCode) query.delete("code"); // the link's own, and everyone's
  // A personal link is one person's, and a run from JATOS's own screen has no link at all.
  const worker = `worker-${jatos.workerId}`;
  const code = { Jatos: `pilot-${jatos.studyResultId}`, PersonalSingle: worker, PersonalMultiple: worker }[jatos.workerType];
  const part = study.id_parameter || "workerId";
  if (code && !query.has(part)) query.set(part, code);
  return { query: query.toString(), folder: `jatos/${jatos.studyId}/${study.id}` };
}

/** Whether a finished session is to make way: for the next person, or for this one's next session. */
export function isNextVisit(study, address, { taken, visits, ended }) {
  if (!taken || ended.run === thisRun()) return false;
  // Someone who comes straight back is looking for the completion link.
  const hasLeft = ended.left || !study.completion_url || Date.now() - ended.at > HOUR_MS;
  return !address.participant || (hasLeft && visits + 1 < study.sessions);
}

/** A way of handing in, as one_study.js needs it. `kept` is what the browser stores of the visit. */
export class ToJatos {
  constructor(study, memory, address) {
    const { session } = memory.kept;
    Object.assign(this, { study, memory, address, session, mayStartAnew: !address.participant, renewed: -Infinity });
    if (!session) return;
    session.facts.server = "jatos";
    // Each run gets the whole session, since a researcher may export or delete runs one by one.
    if (session.sent?.run !== thisRun()) session.sent = { run: thisRun(), trials: 0, notes: {} };
    this.sender = new Sender(study, session, session.sent, (text) => jatos.appendResultData(text));
    // While trials run, only the end of one starts a request.
    setInterval(() => document.body.classList.contains("running") || this.send(), LOOK_EVERY_MS);
    addEventListener("pagehide", () => session.facts.session && memory.store());
  }

  send() {
    if (this.memory.isOwner()) this.sender.send();
  }

  /** Called whenever the session has changed, which during a block is right after an answer. */
  store() {
    this.memory.store();
    this.sender.hasNews = true;
    this.send();
    if (performance.now() - this.renewed > RENEW_MS) this.notePlace({}, 0);
  }

  /** Gives the session its deal. If no place can be claimed, it keeps the one that chance gave it. */
  async enter() {
    const { study, session, address } = this;
    const { kept } = this.memory;
    const notice = setTimeout(() => showNotice(study.texts.connecting), 300);
    const idleMs = 60_000 * (Number(jatos.studyJsonInput?.idle_minutes) || 20);
    const place = await written(jatos.batchSession, keyOf(session.participant), (entry, entries) => {
      const seen = serverTime();
      const number = entry?.number ?? address.number ?? freeNumber(entries, study, { now: seen, idleMs, group: address.group });
      return { number, sessions: entry?.sessions ?? 0, seen };
    });
    clearTimeout(notice);
    showPanel();
    this.renewed = performance.now();
    const { number, claimed } = place ? { number: place.number, claimed: !address.number } : (address.participant && kept.place) || {};
    if (place && address.participant) kept.visits = Math.max(kept.visits, place.sessions);
    const visits = address.participant ? kept.visits : 0;
    Object.assign(session, allot({ number, ...address, participant: session.participant }, study, visits), { visits });
    if (claimed) session.facts.claimed = true;
    kept.place = { number: session.number, claimed };
  }

  /** Says that the person is still there, or has finished. */
  notePlace(changes, patienceMs) {
    const { participant, number, deal, visits, facts } = this.session;
    this.renewed = performance.now();
    // Only a claim depends on the others' entries. This must not wait its turn while the person leaves.
    jatos.batchSessionVersioning = false;
    const own = { number: facts.claimed ? number : deal + 1, sessions: visits };
    const change = (entry) => ({ ...own, ...entry, ...changes, seen: serverTime() });
    return written(jatos.batchSession, keyOf(participant), change, patienceMs);
  }

  async handIn() {
    const { study, memory } = this;
    const { kept } = memory;
    if (!kept.taken) {
      await this.confirmation();
      Object.assign(kept, { taken: true, session: null, ended: { run: thisRun(), at: Date.now() } });
      memory.store();
    }
    const url = study.completion_url && completionLink(study, kept.outcome.participant);
    if (url) $("complete").href = url;
    $("complete").onclick = (event) => {
      event.preventDefault();
      this.leave(url);
    };
    showPanel("sent", ...(study.show_result ? ["result"] : []));
  }

  /** Resolves once the server has everything. If that takes long, the person can hand in by hand. */
  async confirmation() {
    const { study, session } = this;
    showNotice(study.texts.sending);
    this.store();
    const fallBack = setTimeout(() => {
      offer([this.memory.kept.outcome], study, () => {});
      showPanel("hand-in");
    }, PATIENCE_MS);
    while (!this.sender.isDone) await sleep(LOOK_EVERY_MS);
    clearTimeout(fallBack);
    await Promise.race([this.notePlace({ sessions: session.visits + 1 }), sleep(LEAVE_AFTER_MS)]);
  }

  /** The run ends only now, since JATOS does not serve the page of a finished one again. */
  leave(url) {
    this.memory.kept.ended.left = true;
    this.memory.store();
    if (!url) return jatos.endStudy();
    jatos.endStudyAndRedirect(url);
    // The answers are safe, so a network that fails now must not cost anyone their pay.
    setTimeout(() => location.assign(url), LEAVE_AFTER_MS);
  }
}
