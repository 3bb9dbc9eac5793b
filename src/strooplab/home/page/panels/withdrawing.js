// Withdrawing someone from a study or a class, once the user has seen what will be deleted.

import { confirmed } from "../controls.js";
import { lookAtJobs } from "../jobs.js";
import { ask, attempt } from "../server.js";
import { t } from "../texts.js";

export const withdraw = (part, who, reload) =>
  attempt("withdraw", async () => {
    const { sessions, reports } = await ask(`${part}/foresee-withdrawal`, who);
    if (await confirmed(`${t("study.withdraw")}: ${who.participant}`, t("study.withdraw_text", { sessions, reports }), "study.delete")) {
      await ask(`${part}/withdraw`, who);
      await Promise.all([reload(), lookAtJobs()]);
    }
  });
