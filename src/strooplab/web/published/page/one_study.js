// A page that takes one person through a study, and then hands in: by hand, or to JATOS.

import { allot } from "./address.js";
import { ByHand } from "./handing_in.js";
import { isNextVisit, ToJatos } from "./on_jatos.js";
import { $, confirmed, showHeadlines } from "./panels.js";
import { outcomeOf } from "./result.js";
import { whenFit } from "./screen.js";
import { newSession, SessionRunner } from "./session_runner.js";
import { hasQrCode } from "./showing.js";

const MOST_EARLIER = 40; // a whole class on one tablet

export async function runStudy(page, address, open) {
  const { study, prolific } = page;
  // Each link has a place of its own, so that people with codes can share a device.
  const memory = open([study.design, JSON.stringify(address)], { visits: 0 });
  const { kept } = memory;
  const startAnew = () => Object.assign(kept, { visits: kept.visits + 1, session: null, outcome: null, taken: false });
  if (study.jatos && isNextVisit(study, address, kept)) startAnew();
  // The trials of a page that was published anew are other trials.
  if (!kept.outcome && kept.session?.page !== study.id) {
    kept.session = newSession(study, allot(address, study, kept.visits), Object.keys(address));
    if (Object.keys(prolific).length) kept.session.facts.link = prolific;
  }
  const way = study.jatos ? new ToJatos(study, memory, address) : new ByHand(study, memory);
  $("name").textContent = (kept.outcome ?? kept.session).participant;
  $("again").hidden = !way.mayStartAnew || !(kept.outcome || kept.session.facts.session);
  $("again").onclick = async () => {
    const isSafe = kept.taken || study.jatos;
    // Pupils who share a phone show it to the camera only once both are done.
    const stays = !isSafe && kept.outcome && hasQrCode(kept.outcome);
    if (!(await confirmed(study.texts[stays ? "again_kept" : isSafe ? "again_question" : "again_unsaved"]))) return $("again").blur();
    if (stays) {
      const { short, participant } = kept.outcome;
      kept.earlier = [...(kept.earlier ?? []), { short, participant }].slice(-MOST_EARLIER);
    }
    startAnew();
    memory.store();
    location.reload();
  };
  page.hasUnsaved = () => !kept.taken && Boolean(kept.outcome ?? kept.session?.records.length);

  if (!kept.outcome) {
    await whenFit(study);
    const runner = new SessionRunner(page, kept.session, () => way.store());
    await runner.run({ enter: () => way.enter() });
    kept.outcome = await outcomeOf(study, kept.session, runner.course, (kept.bests ??= {}));
  }
  await page.clearStage();
  showHeadlines(study.show_result ? kept.outcome.cards : []);
  await way.handIn();
  $("again").hidden = !way.mayStartAnew;
}
