// Making a page that needs no server, for Teach, Run a study and Track.

import { button, detail, download, fold, form, note, para, row, submit } from "../controls.js";
import { el, focusNext } from "../drawing.js";
import { begin, isRunning, jobBox } from "../jobs.js";
import { t } from "../texts.js";

// `kind` names the action and its texts. `sent` gives the form when the button is pressed.
export function publishing(kind, lane, fields, sent, mine = () => true) {
  const make = (how = {}) => {
    focusNext(`job:${lane}`);
    begin(lane, `online/${kind}`, { ...sent(), ...how });
  };
  const made = ({ link, name, jatos, advice }) => [
    row(download(link, name)),
    para(t(kind === "daily" ? "online.host_daily" : jatos ? "online.host_jatos" : "online.host")),
    advice.map(detail),
  ];
  const disabled = isRunning(lane);
  const forJatos = kind === "study" && button("online.make_jatos", () => make({ jatos: true }), { disabled });
  return el(
    "section",
    { class: "card" },
    fold(
      `online.${kind}`,
      note(t(`online.${kind}_text`)),
      form(make, fields, row(submit("online.make", { class: "", disabled }), forJatos)),
      jobBox(lane, made, { mine }),
    ),
  );
}
