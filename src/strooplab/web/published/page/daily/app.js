// The daily test as an app: its screens by the address's hash, and the way into a test and back.

import { Memory, newToken } from "../../web/memory.js";
import { allot, readAddress } from "../address.js";
import { Layouts } from "../course.js";
import { startPage } from "../main.js";
import { unpacked } from "../packing.js";
import { $, showPanel } from "../panels.js";
import { outcomeOf } from "../result.js";
import { newSession, SessionRunner } from "../session_runner.js";
import { dataScreen } from "./data_screen.js";
import { historyScreen, resultScreen, todayScreen } from "./day_screens.js";
import { Diary } from "./diary.js";
import { el } from "./elements.js";
import { experimentScreen } from "./experiment_screen.js";
import { LONGEST_BREAK_MS, reactionOf, Scorer, taskOf } from "./scores.js";
import { Words } from "./words.js";

const SCREENS = { today: todayScreen, history: historyScreen, experiment: experimentScreen, data: dataScreen };
const [INSTRUCTED_DAYS, TIME_SHOWN_MS] = [2, 800];

async function runDiary(page, address, open) {
  install(address);
  const { study } = page;
  const further = study.diary.further.map(async (name) => ({ study: await unpacked(`${name}-study`).json(), layouts: new Layouts(`${name}-`) }));
  const tests = [{ study, layouts: page.layouts }, ...(await Promise.all(further))].map((test) => ({ ...test, ...taskOf(test.study.stored) }));
  // A protocol that is itself one of the further tests takes its place.
  const app = new App(page, address, open, tests.filter((test, i) => !i || test.measure !== tests[0].measure));
  // From here on, taps drive it. An error in a test must still reach the page's notice.
  await new Promise((_, fail) => Object.assign(app, { fail }).begin().catch(fail));
}

function install({ participant }) {
  if (!location.protocol.startsWith("http")) return;
  // An iPhone's home-screen app shares no storage with Safari. With this manifest, it opens the present address.
  const manifest = participant && "standalone" in navigator ? "manifest-here.json" : "manifest.json";
  document.head.append(el("link", { rel: "manifest", href: manifest }));
  try {
    // Without HTTPS, or in a frame, the page still works for as long as it is online.
    navigator.serviceWorker?.register("worker.js").catch(() => {});
  } catch {
    // A sandboxed frame may not even look at the service worker.
  }
}

class App {
  constructor(page, address, open, tests) {
    const { study } = page;
    Object.assign(this, { page, study, address, open, tests, words: new Words(study.diary.texts, study.language), screen: null });
    for (const test of tests) test.title = this.words.say(`test_${test.measure}`);
    this.scorer = new Scorer(tests.map((test) => test.study));
    // Elsewhere, an installed page starts without the query of the address from which it was installed.
    this.owner = new Memory(`${page.folder}/diary-owner`);
  }

  async begin() {
    await this.become(this.address.participant ?? this.owner.read(this.study.diary.participant));
    this.page.hasUnsaved = () => this.diary.unsaved > 0 || Boolean(this.session?.records.length);
    addEventListener("hashchange", ({ oldURL }) => {
      this.cameFromTab = !this.session && !oldURL.includes("#day/");
      this.draw();
      $("screen").scrollTop = 0;
    });
    addEventListener("pagehide", () => this.screen?.leave?.());
    document.addEventListener("visibilitychange", () => this.lookedAt());
    $("stop").onclick = () => this.abandon();
    if (this.session && (this.session.abandoned || !this.isFresh || !this.testUnderWay)) await this.putAway();
    if (this.session) await this.takeTest();
    else await this.page.clearStage().then(() => this.draw());
  }

  /** Opens this person's diary. */
  async become(participant) {
    this.owner.write((this.participant = participant));
    this.diary = new Diary(this.open(["diary", participant], { format: 1, device: newToken().slice(0, 16), days: [] }), this.scorer);
    // It is stored after every trial, which must not take longer as the history grows.
    this.current = this.open(["diary-session", participant], { session: null });
    $("whose").textContent = participant === this.study.diary.participant ? "" : participant;
    await this.diary.upgrade();
  }

  /** The session under way, or null. */
  get session() {
    return this.current.kept.session;
  }

  set session(session) {
    this.current.kept.session = session;
    this.current.store();
  }

  get isFresh() {
    return Date.now() - Date.parse(this.session.facts.session) < LONGEST_BREAK_MS;
  }

  /** None if the page was published anew, with other trials. */
  get testUnderWay() {
    return this.tests.find((test) => test.study.id === this.session.page);
  }

  /** The one that is chosen. */
  get test() {
    return this.tests.find((test) => test.measure === this.current.kept.chosen) ?? this.tests[0];
  }

  choose(test) {
    this.current.kept.chosen = test.measure;
    this.current.store();
    this.draw();
  }

  draw() {
    if (this.session) return;
    this.screen?.leave?.();
    const [name, session] = location.hash.slice(1).split("/");
    const day = name === "day" && this.diary.days.find((each) => each.session === session);
    const tab = Object.keys(SCREENS).includes(name) ? name : "today";
    this.screen = day ? resultScreen(this, day) : SCREENS[tab](this);
    const focused = document.querySelector(":focus-visible")?.id;
    $("title").textContent = this.screen.title;
    $("screen").replaceChildren(el("section", { id: day ? "day" : tab }, this.screen.body));
    $("foot").replaceChildren(this.screen.foot ?? "");
    for (const link of $("tabs").children) link.setAttribute("aria-current", link.hash === `#${tab}` && "page");
    [$("tabs").hidden, $("app").hidden] = [Boolean(day), false];
    // Only someone who moves by the keyboard keeps their place, so that for others Space stays the main button's.
    document.activeElement?.blur();
    if (focused) $(focused)?.focus();
  }

  /** In place of the present screen, so that the way back does not lead through it. */
  show(hash) {
    if (location.hash === hash) this.draw();
    else location.replace(hash);
  }

  back() {
    if (this.cameFromTab) history.back();
    else this.show("#today");
  }

  /** An installed page stays open for days. */
  lookedAt() {
    if (document.hidden) {
      this.hiddenSince = Date.now();
      return;
    }
    if (this.session?.facts.session && !this.isFresh) this.abandon();
    else if (Date.now() - this.hiddenSince > LONGEST_BREAK_MS) this.show("#today");
  }

  /** A runner cannot be stopped halfway, so the page starts anew. */
  abandon() {
    this.session = { ...this.session, abandoned: true };
    location.reload();
  }

  runner(test) {
    const { session } = this;
    let shown = session.records.length;
    const store = () => {
      this.current.store();
      if (test.measure === "speed" && session.records.length > shown) this.showTime(session.records[shown++]);
    };
    return new SessionRunner({ ...this.page, study: test.study, layouts: test.layouts }, session, store);
  }

  showTime(record) {
    const ms = reactionOf(record);
    $("reaction").textContent = ms === null ? this.words.say("false_start") : `${this.words.number(ms)} ms`;
    $("reaction").animate({ opacity: [1, 1] }, TIME_SHOWN_MS);
  }

  /** Enters the session in the diary as far as it got, and gives its day. One with no trial has none. */
  async putAway() {
    const { session, testUnderWay: test } = this;
    const day = test && session.records.length > 0 && (await this.diary.add((await outcomeOf(test.study, session, this.runner(test).course)).code, this.study.diary.most_tags));
    this.session = null;
    return day;
  }

  async takeTest() {
    const { diary, participant } = this;
    const test = this.session ? this.testUnderWay : this.test;
    const own = diary.days.filter((day) => day.variant === test.variant);
    const finished = own.filter((day) => day.unfit !== "stopped").length;
    if (!this.session) {
      const fresh = newSession(test.study, allot({ participant }, test.study, own.length), ["participant"]);
      // After the first time, a game's half minute of practice counts as done.
      const [first] = test.study.deals[fresh.deal].blocks;
      const tries = finished && first.phase === "practice" && "criterion" in first ? [{ trials: 0, whole: true }] : [];
      this.session = { ...fresh, tries, facts: { diary: diary.kept.device } };
    }
    [this.screen, $("app").hidden] = [null, true];
    showPanel();
    await this.runner(test).run({ routine: finished >= INSTRUCTED_DAYS });
    const day = await this.putAway();
    navigator.storage?.persist?.().catch(() => {});
    await this.page.clearStage();
    if (day) location.hash = `#day/${day.session}`;
    else this.draw();
  }

  /** An empty diary that nobody has named becomes that of the backup's owner. */
  async restore(backup, same) {
    const isNobodys = !this.diary.days.length && !this.address.participant;
    if (isNobodys && backup.participant !== this.participant && isName(backup.participant)) await this.become(backup.participant);
    this.diary.restore(backup, same);
    this.show("#history");
  }
}

function isName(text) {
  try {
    return readAddress(`?code=${encodeURIComponent(text)}`, { groups: [] }).participant === text;
  } catch {
    return false;
  }
}

startPage(runDiary);
