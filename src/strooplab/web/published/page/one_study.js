// A page that takes one person through a study, and then lets them hand in.

import { allot } from "./address.js";
import { offer } from "./handing_in.js";
import { $, showHeadlines, showPanel } from "./panels.js";
import { outcomeOf } from "./result.js";
import { newSession, SessionRunner } from "./session_runner.js";

export async function runStudy(page, address, open) {
  const { study } = page;
  // Each link has a place of its own, so that people with codes can share a device.
  const { kept, store } = open([study.design, JSON.stringify(address)], { visits: 0 });
  // The trials of a page that was published anew are other trials.
  if (!kept.outcome && kept.session?.page !== study.id) {
    kept.session = newSession(study, allot(address, study, kept.visits), Object.keys(address));
  }
  $("name").textContent = (kept.outcome ?? kept.session).participant;
  $("again").hidden = !kept.outcome && !kept.session.facts.session;
  $("again").onclick = () => {
    if (!confirm(study.texts[kept.taken ? "again_question" : "again_unsaved"])) return $("again").blur();
    Object.assign(kept, { visits: kept.visits + 1, session: null, outcome: null, taken: false });
    store();
    location.reload();
  };
  page.hasUnsaved = () => !kept.taken && Boolean(kept.outcome ?? kept.session?.records.length);

  if (!kept.outcome) {
    const runner = new SessionRunner(page, kept.session, store);
    await runner.run();
    const outcome = await outcomeOf(study, kept.session, runner.course, (kept.bests ??= {}));
    Object.assign(kept, { outcome, session: null });
    store();
  }
  await page.clearStage();
  showHeadlines(study.show_result ? kept.outcome.cards : []);
  const showLink = () => {
    if (!study.completion_url || !kept.taken) return;
    $("complete").href = study.completion_url.replaceAll("{participant}", encodeURIComponent(kept.outcome.participant));
    $("complete").hidden = false;
  };
  offer([kept.outcome], study, () => {
    kept.taken = true;
    store();
    showLink();
  });
  showLink();
  $("again").hidden = false;
  showPanel("result", "hand-in");
}
