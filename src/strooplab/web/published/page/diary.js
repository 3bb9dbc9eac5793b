// The daily test: a session a day, its tags, and a history that stays on the device.

import { Memory, newToken } from "../web/memory.js";
import { allot } from "./address.js";
import { filled, rounded } from "./headline.js";
import { offer } from "./handing_in.js";
import { $, clicked, element, showHeadlines, showPanel } from "./panels.js";
import { outcomeOf } from "./result.js";
import { newSession, SessionRunner } from "./session_runner.js";
import { askTags } from "./tags.js";

const [RECENT_DAYS, REMIND_AFTER, INSTRUCTED_DAYS] = [14, 7, 2];
// The trend leaves out a session that was resumed later than this.
const LONGEST_BREAK_MS = 3_600_000;
// So many results fit into the smallest storage that browsers give a host.
const MOST_RESULTS = 400;

export async function runDiary(page, address, open) {
  const { study } = page;
  install();
  // An installed page starts without the query of the address from which it was installed.
  const owner = new Memory(`${page.folder}/diary-owner`);
  const participant = address.participant ?? owner.read(study.diary.participant);
  owner.write(participant);
  const history = open(["diary", participant], { device: newToken().slice(0, 16), days: [], saved: 0 });
  // It is stored after every trial, which must not take longer as the history grows.
  const current = open(["diary-session", participant], { session: null });
  $("name").textContent = participant;
  page.hasUnsaved = () => history.kept.days.length > history.kept.saved || Boolean(diary.session?.records.length);
  const diary = new Diary(page, participant, history, current);
  await diary.putAwayStale();
  for (let today = null; ; ) {
    if (!diary.session) await diary.home(today);
    today = await diary.takeTest();
  }
}

function install() {
  if (!location.protocol.startsWith("http")) return;
  try {
    // Without HTTPS, or in a frame, the page still works for as long as it is online.
    navigator.serviceWorker?.register("worker.js").catch(() => {});
  } catch {
    // A sandboxed frame may not even look at the service worker.
  }
}

/** The days, without the oldest results if there are too many. Only the first `saved` may lose theirs. */
export function thinned(days, saved) {
  return days.map((day, i) => (i < Math.min(saved, days.length - MOST_RESULTS) ? { ...day, code: "" } : day));
}

class Diary {
  constructor(page, participant, { kept, store }, current) {
    Object.assign(this, { page, study: page.study, participant, kept, store, current });
  }

  /** The session under way, or null. */
  get session() {
    return this.current.kept.session;
  }

  set session(session) {
    this.current.kept.session = session;
    this.current.store();
  }

  runner() {
    return new SessionRunner(this.page, this.session, this.current.store);
  }

  /** A session that was left long ago is kept as it is, and today's begins afresh. */
  async putAwayStale() {
    const { session } = this;
    if (!session) return;
    const samePage = session.page === this.study.id;
    if (samePage && Date.now() - Date.parse(session.facts.session) < LONGEST_BREAK_MS) return;
    if (samePage && session.records.length) await this.file(this.runner().course);
    this.session = null;
  }

  /** Enters the session in the history, or brings its entry up to date. */
  async file(course) {
    const { kept, session } = this;
    const day = { ...(await outcomeOf(this.study, session, course, (this.kept.bests ??= {}))), tags: session.facts.tags ?? [] };
    // The history may grow for years, so it keeps only what its table shows.
    const cards = day.cards.map(({ variant, accuracy, mean_rt_ms }) => ({ variant, accuracy, mean_rt_ms }));
    kept.days = thinned([...kept.days.filter((each) => each.session !== day.session), { ...day, cards }], kept.saved);
    this.store();
    return day;
  }

  async takeTest() {
    const { kept, page, study, participant } = this;
    showPanel();
    if (!this.session) {
      const fresh = newSession(study, allot({ participant }, study, kept.days.length), ["participant"]);
      this.session = { ...fresh, facts: { diary: kept.device } };
    }
    const runner = this.runner();
    await runner.run({ routine: kept.days.filter((day) => day.finished).length >= INSTRUCTED_DAYS });
    await this.file(runner.course); // the day is safe even if the tags are never given
    navigator.storage?.persist?.().catch(() => {});
    await page.clearStage();
    const tags = await askTags(kept.days.flatMap((day) => day.tags), study.diary.most_tags);
    runner.note({ tags });
    const today = await this.file(runner.course);
    this.session = null;
    return today;
  }

  /** The history, under `today`'s result if there is one. Resolves when a test is to begin. */
  async home(today) {
    const { kept, study } = this;
    const remind = () => {
      const count = kept.days.length - kept.saved;
      $("unsaved").textContent = filled(study.texts.unsaved, { count });
      $("unsaved").hidden = count < (kept.saved ? REMIND_AFTER : 1);
    };
    await this.page.clearStage();
    if (kept.days.length) {
      offer(kept.days.filter((day) => day.code), study, () => {
        kept.saved = kept.days.length;
        this.store();
        remind();
      });
    }
    remind();
    $("days").replaceChildren(...kept.days.slice(-RECENT_DAYS).reverse().map((day) => this.row(day)));
    $("first").hidden = kept.days.length > 0;
    $("back").hidden = !today;
    if (today) showHeadlines(study.show_result ? today.cards : []);
    showPanel(today ? "result" : "today", ...(kept.days.length ? ["hand-in", "recent"] : []));
    if (today) await nextDay();
    else await clicked($("start"));
    if (today) await this.home(null);
  }

  row({ session, finished, cards, tags }) {
    const { parts, language, texts } = this.study;
    const date = new Date(`${session.slice(0, 10)}T12:00`);
    const day = date.toLocaleDateString(language, { weekday: "short", day: "numeric", month: "short" });
    const [simple, task] = [parts[0], parts[parts.length - 1]].map((name) => cards.find((c) => c.variant === name));
    const ms = (card) => (finished && card?.mean_rt_ms ? `${rounded(card.mean_rt_ms)} ms` : "–");
    const notes = [...(finished ? [] : [texts.stopped]), ...tags].join(", ");
    const right = finished && task ? `${rounded(100 * task.accuracy)}%` : "–";
    const cells = [ms(task), ms(simple), right].map((text) => element("td", "", text));
    return element("tr", "", element("td", "", day, element("small", "muted", notes)), ...cells);
  }
}

/** An installed page stays open for days. It offers the next test when it is looked at again. */
function nextDay() {
  const since = Date.now();
  return new Promise((resolve) => {
    document.onvisibilitychange = () => Date.now() - since > LONGEST_BREAK_MS && resolve();
    $("back").onclick = resolve;
  });
}
