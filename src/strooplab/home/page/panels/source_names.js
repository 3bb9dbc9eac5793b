// What the page calls a study, a class or another folder of sessions.

import { t } from "../texts.js";

// A folder's name is the time of the start, and then the teacher's name for the class.
export const givenName = (name) => name.replace(/^\d{8}-\d{6}_?/, "");

export function sourceName({ kind, name }) {
  if (kind === "class" || kind === "collected") return givenName(name) || t(`source.${kind}`);
  if (kind === "games") return t("source.games");
  return name === "." ? t("source.loose") : name;
}
