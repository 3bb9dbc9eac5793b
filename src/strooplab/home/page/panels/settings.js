// Where things are saved, the shortcut, and how windows open.

import { button, card, good, heading, note, para, row, select, tick } from "../controls.js";
import { ask, attempt, faultAt, home } from "../server.js";
import { t } from "../texts.js";

let shortcutName = "";
let saving = Promise.resolve();

// One after the other, so that the last change is the one that stays.
export function remember() {
  saving = saving.then(() => attempt("settings", () => ask("general/remember", home.settings)));
}

const putShortcut = () => attempt("shortcut", async () => (shortcutName = (await ask("general/shortcut")).name));

export const shortcut = () => [
  row(button("settings.shortcut", putShortcut)),
  shortcutName && good(t("settings.shortcut_made", { name: shortcutName })),
  faultAt("shortcut"),
];

export function view() {
  const setting = (name) => tick(t(`settings.${name}`), home.settings, name, { changed: remember });
  const screens = [1, 2, 3, 4].map((screen) => [screen, String(screen)]);
  return [
    heading(t("settings.title")),
    card(
      "settings.files",
      para(t("settings.folder", { folder: home.folder })),
      note(t("settings.daily_folder", { folder: home.daily_folder })),
      row(button("settings.show_folder", () => attempt("folder", () => ask("general/show-folder")))),
      faultAt("folder"),
      shortcut(),
    ),
    card(
      "settings.screen_and_network",
      row(select(t("settings.screen"), home.settings, "screen", screens, remember)),
      ["windowed", "sync_patch", "no_network"].map(setting),
      faultAt("settings"),
    ),
  ];
}
