// The pupil's page: ties the session to the browser, its storage and the few words around the stage.

import { Memory, newToken } from "../web/memory.js";
import { fontsReady, showFaults } from "../web/painter.js";
import { Stage } from "../web/stage.js";
import { pageView } from "../web/view.js";
import { sleep } from "../web/clocks.js";
import { Link } from "./link.js";
import { Outbox } from "./outbox.js";
import { Session } from "./session.js";

const $ = (id) => document.getElementById(id);
const base = location.pathname.toLowerCase();
const page = document.body;
const remembered = (name) => new Memory(`${base.slice(1)}/${name}`);
const owner = remembered("token");
const token = owner.read(null) ?? newToken();
// The code names of all who have joined on this device, by their tokens.
const people = remembered("people");

const state = { finished: false, task: 1 };

/** From the first result on, and on a device that several use, someone else may take over. */
function showHandOver() {
  const shared = state.finished || state.task > 1 || Object.keys(people.read({})).some((other) => other !== token);
  $("next").hidden = !page.classList.toggle("shared", shared);
}

const view = {
  ...pageView,
  named(name, task) {
    $("name").textContent = name;
    people.write({ ...people.read({}), [token]: name });
    state.task = task;
    showHandOver();
  },
  finished(is) {
    state.finished = is;
    showHandOver();
  },
  async waiting(promise) {
    const timer = setTimeout(() => page.classList.add("waiting"), 300);
    try {
      return await promise;
    } finally {
      clearTimeout(timer);
      page.classList.remove("waiting");
    }
  },
};

function report(trouble) {
  const shown = trouble === "offline" && state.finished ? "saved_offline" : trouble;
  for (const note of $("trouble").children) note.hidden = note.dataset.trouble !== shown;
  if (page.classList.toggle("withdrawn", trouble === "withdrawn")) view.finished(true);
}

/** Two tabs would run one session twice over, so the newer takes it and the older leaves. */
function keepToOneTab() {
  const tab = remembered("tab");
  tab.write(newToken());
  addEventListener("storage", ({ key }) => {
    if (key === tab.name) location.replace(`${base}/elsewhere`);
  });
  // A page that comes back from the browser's history has missed that event.
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
}

async function loadFonts() {
  for (;;) {
    try {
      await fontsReady();
      return report("");
    } catch {
      report("offline");
      await sleep(1000);
    }
  }
}

/** Asks who is next, since a pupil who came back as a newcomer would drop out of every comparison. */
function offerHandOver(link, outbox) {
  const handTo = async (next) => {
    $("who").close();
    await view.waiting(outbox.flush());
    owner.write(next);
    location.reload();
  };
  const button = ([own, textContent]) => {
    const made = Object.assign(document.createElement("button"), { textContent });
    made.addEventListener("click", () => (own === token ? $("who").close() : handTo(own)));
    return made;
  };
  $("next").addEventListener("click", () => {
    $("others").replaceChildren(...Object.entries(people.read({})).map(button));
    $("refused").textContent = "";
    $("who").showModal();
  });
  $("who").addEventListener("close", () => $("next").blur()); // or Space would press it again
  $("newcomer").addEventListener("click", async () => {
    // A withdrawn pupil gets no reply, and has nothing to lose.
    const me = await link.once("me").catch(({ status }) => status === 410 && { room: true });
    if (me?.room || me?.consent) handTo(null);
    else $("refused").textContent = me ? $("newcomer").dataset.closed : $("newcomer").dataset.offline;
  });
  showHandOver();
}

async function main() {
  keepToOneTab();
  owner.write(token);
  const link = new Link(base, token, report);
  const send = async (trials) => (await link.ask("trials", { body: { trials } })).stored;
  const outbox = new Outbox(remembered(`outbox/${token}`), send);
  outbox.flush();
  offerHandOver(link, outbox);
  await view.waiting(loadFonts());
  const stage = new Stage($("stage"), {
    syncPatch: "syncPatch" in page.dataset,
    onExamined: (faults) => showFaults($("device"), faults),
  });
  for (;;) {
    try {
      await new Session(stage, link, outbox, view).run();
    } catch (error) {
      if (!error.status) throw error;
      view.running(false);
      await view.waiting(sleep(1000));
    }
  }
}

main().catch((error) => {
  report("broken");
  view.running(false);
  throw error;
});
