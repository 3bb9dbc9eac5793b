// Making a page that needs no server, for Teach, Run a study and Track.

import { download, fold, form, note, para, row, submit } from "../controls.js";
import { el, focusNext } from "../drawing.js";
import { begin, isRunning, jobBox } from "../jobs.js";
import { t } from "../texts.js";

// `kind` names the action and its texts. `sent` gives the form when the button is pressed.
export function publishing(kind, lane, fields, sent, mine = () => true) {
  const make = () => {
    focusNext(`job:${lane}`);
    begin(lane, `online/${kind}`, sent());
  };
  const made = ({ link, name, balanced_after }) => [
    row(download(link, name)),
    para(t(kind === "daily" ? "online.host_daily" : "online.host")),
    kind === "study" && balanced_after > 1 && note(t("online.number", { count: balanced_after })),
  ];
  return el(
    "section",
    { class: "card" },
    fold(
      `online.${kind}`,
      note(t(`online.${kind}_text`)),
      form(make, fields, row(submit("online.make", { class: "", disabled: isRunning(lane) }))),
      jobBox(lane, made, { mine }),
    ),
  );
}
