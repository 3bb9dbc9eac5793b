// Files that are dropped or chosen are copied to the server, with progress and a way to cancel.

import { button, note, row } from "./controls.js";
import { el, redraw } from "./drawing.js";
import { ask, attempt, Fault, faultAt, home, request } from "./server.js";
import { t } from "./texts.js";

const copying = new Map(); // by place

// Returns the drop's key. Each file is a name, which may hold folders, and its content.
export async function upload(place, files, earlier = null) {
  const total = files.reduce((sum, [, file]) => sum + file.size, 0);
  if (files.length === 0) throw new Fault({ key: "no_files" });
  const stop = new AbortController();
  const bar = el("progress", { max: files.length, "aria-label": t("page.copying") });
  copying.set(place, { stop, bar });
  redraw();
  try {
    const key = earlier ?? (await ask("general/new-drop", { files: files.length, size: total })).key;
    for (const [done, [name, file]] of files.entries()) {
      await request(`drops/${key}?name=${encodeURIComponent(name)}`, { method: "PUT", body: file, signal: stop.signal });
      bar.value = done + 1;
    }
    return key;
  } finally {
    copying.delete(place);
  }
}

async function filesIn(entry, found) {
  if (entry.isFile) {
    found.push([entry.fullPath.slice(1), await new Promise((resolve, reject) => entry.file(resolve, reject))]);
    return;
  }
  const reader = entry.createReader();
  // A reader hands over a hundred entries at a time.
  for (let more; (more = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length; ) {
    for (const inner of more) if (found.length <= home.limits.files) await filesIn(inner, found);
  }
}

async function dropped(transfer) {
  const entries = [...transfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  if (entries.length === 0) return [...transfer.files].map((file) => [file.name, file]);
  const found = [];
  try {
    for (const entry of entries) await filesIn(entry, found);
  } catch (error) {
    throw new Fault({ key: "disk", detail: error.message });
  }
  return found;
}

// The input lies outside the drawing, which may be replaced while the file dialog is open.
function choose(place, take, properties) {
  document.querySelector("body > input")?.remove();
  const onchange = () => attempt(place, () => take([...input.files].map((file) => [file.webkitRelativePath || file.name, file])));
  const input = el("input", { type: "file", hidden: true, onchange, ...properties });
  document.body.append(input);
  input.click();
}

function copyProgress(place) {
  const { stop, bar } = copying.get(place);
  return row(note(t("page.copying")), bar, button("job.cancel", () => stop.abort(), { key: `stop:${place}` }));
}

export const fileButton = (place, key, take) =>
  copying.has(place) ? copyProgress(place) : button(key, () => choose(place, take, {}));

export function dropZone(place, text, take) {
  const zone = el(
    "div",
    {
      class: "zone",
      ondragover: () => zone.classList.add("over"),
      ondragleave: () => zone.classList.remove("over"),
      ondrop: (event) => attempt(place, async () => take(await dropped(event.dataTransfer))),
    },
    el("p", {}, text),
    copying.has(place)
      ? copyProgress(place)
      : row(
          button("page.choose_files", () => choose(place, take, { multiple: true }), { class: "main" }),
          button("page.choose_folder", () => choose(place, take, { webkitdirectory: true })),
        ),
  );
  return [zone, faultAt(place)];
}
