// Withdrawing someone from a study, a class or a diary, once the user has seen what will be deleted.

import { confirmed, note } from "../controls.js";
import { el } from "../drawing.js";
import { lookAtJobs } from "../jobs.js";
import { ask, attempt } from "../server.js";
import { t } from "../texts.js";

export const withdraw = (who, reload) =>
  attempt("withdraw", async () => {
    const { sessions, reports, files, shared, warnings } = await ask("sessions/foresee-withdrawal", who);
    const details = [
      el("ul", { class: "files" }, files.map((name) => el("li", {}, name))),
      shared.length > 0 && note(t("sessions.shared", { names: shared.join(", ") })),
      ...warnings.map(note),
    ];
    if (await confirmed(`${t("study.withdraw")}: ${who.participant}`, t(reports ? "study.withdraw_text" : "study.withdraw_sessions", { sessions, reports }), "study.delete", details)) {
      await ask("sessions/withdraw", { ...who, sessions });
      await Promise.all([reload(), lookAtJobs()]);
    }
  });
