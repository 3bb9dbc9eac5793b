// A published page: ties the study to the browser, its address and its storage.

import { Memory, newToken } from "../web/memory.js";
import { fontsReady, showFaults } from "../web/painter.js";
import { Stage } from "../web/stage.js";
import { pageView } from "../web/view.js";
import { BadAddress, readAddress, readProlific } from "./address.js";
import { filled } from "./headline.js";
import { Layouts } from "./course.js";
import { jatosHost } from "./on_jatos.js";
import { unpacked } from "./packing.js";
import { $, listenToKeys, showNotice, showPanel } from "./panels.js";
import { keepFocus, offerFullScreen, viewFor } from "./screen.js";

// Many pages can share a host, and so its storage. Each has a `folder` in it.
const plainHost = () => ({ query: location.search, folder: `published${location.pathname.replace(/index\.html$/, "")}` });

const unstored = new Set(); // the memories whose last write failed

/** What is `kept` under these names, and the function that will `store` it once it has changed. */
function open(page, names, fresh) {
  const { folder } = page;
  const memory = new Memory([folder, ...names].join("/"));
  const kept = memory.read(fresh);
  const warn = (stored) => {
    unstored[stored ? "delete" : "add"](memory);
    const works = !unstored.size;
    $("no-storage").hidden = works;
    $("panel").classList.toggle("warned", !works);
    onbeforeunload = works ? null : () => page.hasUnsaved() || undefined; // before Chrome 119, preventDefault() does nothing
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
  return { kept, store: () => isOwner && warn(memory.write(kept)), isOwner: () => isOwner };
}

async function main(run) {
  const study = await unpacked("study").json();
  const host = study.jatos ? await jatosHost(study) : plainHost();
  if (!host) return showNotice(study.texts.no_server);
  let address, prolific;
  try {
    [address, prolific] = [readAddress(host.query, study), readProlific(host.query)];
  } catch (error) {
    if (!(error instanceof BadAddress)) throw error;
    return showNotice(filled(study.texts[error.text], { name: error.message }));
  }
  await fontsReady((face) => unpacked(face).arrayBuffer());
  const stage = new Stage($("stage"), {
    syncPatch: study.sync_patch,
    onExamined: (faults) => showFaults($("device"), faults),
  });
  const layouts = new Layouts();
  const page = { stage, view: viewFor(study), study, layouts, folder: host.folder, prolific, hasUnsaved: () => false };
  page.clearStage = async () => {
    const { scenes, blank } = await layouts.load(page.view.screenKind());
    stage.painter.draw(scenes[blank]);
    stage.painter.flip();
  };
  listenToKeys();
  keepFocus();
  offerFullScreen(study);
  await run(page, address, (names, fresh) => open(page, names, fresh));
}

/** `run(page, address, open)` takes over once the page is ready. */
export function startPage(run) {
  // Until here the page says that it cannot run, which stays true in a preview without scripts.
  const broken = $("reason").textContent;
  showPanel();
  main(run).catch((error) => {
    pageView.running(false);
    showNotice(broken);
    throw error;
  });
}
