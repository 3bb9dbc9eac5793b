// A published page: ties the study to the browser, its address and its storage.

import { Memory, newToken } from "../web/memory.js";
import { fontsReady, showFaults } from "../web/painter.js";
import { Stage } from "../web/stage.js";
import { pageView } from "../web/view.js";
import { BadAddress, readAddress } from "./address.js";
import { filled } from "./headline.js";
import { Layouts } from "./course.js";
import { runDiary } from "./diary.js";
import { runStudy } from "./one_study.js";
import { unpacked } from "./packing.js";
import { $, listenToKeys, showPanel } from "./panels.js";

// Many pages can share a host, and so its storage.
const folder = `published${location.pathname.replace(/index\.html$/, "")}`;

const unstored = new Set(); // the memories whose last write failed

/** What is `kept` under these names, and the function that will `store` it once it has changed. */
function open(page, names, fresh) {
  const memory = new Memory([folder, ...names].join("/"));
  const kept = memory.read(fresh);
  const warn = (stored) => {
    unstored[stored ? "delete" : "add"](memory);
    const works = !unstored.size;
    $("no-storage").hidden = works;
    $("panel").classList.toggle("warned", !works);
    onbeforeunload = works ? null : (event) => (page.hasUnsaved() ? event.preventDefault() : undefined);
  };
  // Two tabs would overwrite each other's answers, so the newer takes over and the older stops.
  const tab = new Memory([folder, ...names, "tab"].join("/"));
  let isOwner = true;
  warn(tab.write(newToken()));
  addEventListener("storage", ({ key }) => {
    if (key !== tab.name) return;
    isOwner = false;
    document.body.classList.add("elsewhere");
  });
  // A page that comes back from the browser's history has missed that event.
  addEventListener("pageshow", ({ persisted }) => persisted && $("no-storage").hidden && location.reload());
  $("here").onclick = () => location.reload();
  return { kept, store: () => isOwner && warn(memory.write(kept)) };
}

async function main() {
  const study = await unpacked("study").json();
  let address;
  try {
    address = readAddress(location.search, study);
  } catch (error) {
    if (!(error instanceof BadAddress)) throw error;
    $("reason").textContent = filled(study.texts.bad_address, { name: error.message });
    return showPanel("trouble");
  }
  await fontsReady((face) => unpacked(face).arrayBuffer());
  const stage = new Stage($("stage"), {
    syncPatch: study.sync_patch,
    onExamined: (faults) => showFaults($("device"), faults),
  });
  const layouts = new Layouts();
  const page = { stage, view: pageView, study, layouts, folder, hasUnsaved: () => false };
  page.clearStage = async () => {
    const { scenes, blank } = await layouts.load(pageView.screenKind());
    stage.painter.draw(scenes[blank]);
    stage.painter.flip();
  };
  listenToKeys();
  await (study.diary ? runDiary : runStudy)(page, address, (names, fresh) => open(page, names, fresh));
}

// Until here the page says that it cannot run, which stays true in a preview without scripts.
showPanel();
main().catch((error) => {
  pageView.running(false);
  showPanel("trouble");
  throw error;
});
