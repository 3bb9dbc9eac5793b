// The screen on which the days leave the phone and come back, and the reminder is made.

import { localTime } from "../session_runner.js";
import { backupOf, BadBackup, MOST_BYTES, readBackup } from "./backup.js";
import { button, card, el, field, note } from "./elements.js";
import { reminderOf, tableOf } from "./exports.js";

const status = (id) => el("p", { id, class: "status", role: "status" });

/** Buttons that save and share the file that `text()` gives, and a line that tells what became of it. */
function offered({ words, participant }, { id, ending, type, text, onTaken = () => {} }) {
  const told = status(`${id}-status`);
  const name = `daily_${participant.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 40)}_${localTime().slice(0, 16).replace(/\D/g, "")}.${ending}`;
  const file = async () => new File([await text()], name, { type });
  const save = async () => {
    el("a", { href: URL.createObjectURL(await file()), download: name }).click();
    told.textContent = words.say("published.saved", { file: name });
    onTaken();
  };
  const share = async () => {
    const failed = (error) => (told.textContent = error.name === "AbortError" ? "" : words.say("published.not_shared"));
    await navigator.share({ files: [await file()] }).then(onTaken, failed);
  };
  const canShare = navigator.canShare?.({ files: [new File([" "], name, { type })] });
  return [el("div", { class: "row" }, button(id, words.say("save"), save), canShare && button(`${id}-share`, words.say("published.share"), share)), told];
}

function backup(app) {
  const { diary, words } = app;
  const standing = note();
  const tell = () => (standing.textContent = diary.unsaved ? words.say("unsaved", { count: diary.unsaved }) : words.say("all_saved"));
  // It is made ahead, since a share sheet opens only right after a tap.
  const [{ days }, text] = [diary.kept, backupOf(diary.kept, app.participant, words.say("backup_note"))];
  const onTaken = () => {
    diary.markSaved(days);
    tell();
  };
  tell();
  // Share sheets take plain text, but not JSON or a type of our own.
  return card(words.say("keep"), el("p", {}, words.say("keep_text")), standing, offered(app, { id: "backup", ending: "txt", type: "text/plain", text: () => text, onTaken }));
}

function restoring(app) {
  const { diary, words } = app;
  const [asking, told] = [el("div", {}), status("restore-status")];
  const input = el("input", { id: "restore-file", type: "file", hidden: "", onchange: () => input.files[0] && read(input.files[0]) });
  async function read(file) {
    [input.value, told.textContent] = ["", ""];
    asking.replaceChildren();
    try {
      if (file.size > MOST_BYTES) throw new BadBackup("no_backup");
      ask(await readBackup(await file.text(), diary.scorer));
    } catch (error) {
      if (!(error instanceof BadBackup)) throw error;
      told.textContent = words.say(error.message);
    }
    told.scrollIntoView({ block: "nearest" });
  }
  function ask(found) {
    const known = new Set(diary.days.map((day) => day.session));
    const tally = { name: found.participant, count: found.days.length, fresh: found.days.filter((day) => !known.has(day.session)).length };
    const answer = (id, same) => button(id, words.say(id.replace("-", "_")), () => app.restore(found, same));
    const isOwn = found.device === diary.kept.device;
    const choices = isOwn ? [answer("restore-now", true)] : [note(words.say("which_phone")), answer("same-phone", true), answer("other-phone", false)];
    const isAnothers = diary.days.length > 0 && tally.fresh > 0 && found.participant !== app.participant;
    const warning = isAnothers ? [el("p", { id: "anothers", class: "fault" }, words.say("anothers", { name: app.participant }))] : [];
    asking.replaceChildren(el("p", { id: "found" }, words.say("found", tally)), ...warning, ...choices);
  }
  return card(words.say("restore"), note(words.say("restore_text")), input, el("div", { class: "row" }, button("restore", words.say("choose_file"), () => input.click())), asking, told);
}

function reminder(app) {
  const { diary, words } = app;
  const time = el("input", { id: "reminder-time", type: "time", required: "", value: "08:00" });
  const title = `strooplab: ${words.say("title")}`;
  const text = () => reminderOf({ date: localTime().slice(0, 10), time: time.value || "08:00", title, address: location.href.split("#")[0], device: diary.kept.device });
  return card(words.say("reminder"), note(words.say("reminder_text")), field(words.say("time"), time), offered(app, { id: "reminder", ending: "ics", type: "text/calendar", text }));
}

export function dataScreen(app) {
  const { diary, words } = app;
  const table = { id: "table", ending: "csv", type: "text/csv", text: () => tableOf(diary.days, navigator.language) };
  const hasDays = diary.days.length > 0;
  const body = [hasDays && backup(app), restoring(app), hasDays && card(words.say("table"), note(words.say("table_text")), offered(app, table)), reminder(app), note(words.say("private"))];
  return { title: words.say("data"), body };
}
