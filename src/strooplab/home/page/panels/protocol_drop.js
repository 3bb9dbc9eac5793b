// Taking in a protocol and the files that it names, for Run a study and Teach.

import { confirmed, para, row } from "../controls.js";
import { el } from "../drawing.js";
import { dropZone, upload } from "../dropping.js";
import { ask, attempt } from "../server.js";
import { t } from "../texts.js";

let adding = {}; // the drop, and what the server has asked about it

// `added` gets the protocol's name once it is among the user's own.
export function protocolDrop(added) {
  async function add(sent) {
    const answer = await ask("study/add", sent);
    adding = { sent, ...answer };
    if (answer.name) {
      adding = {};
      await added(answer.name);
    } else if (answer.begun && (await confirmed(answer.begun, t("study.replace_text"), "study.replace"))) {
      await add({ ...sent, replace: true });
    }
  }

  // Files that a protocol was missing go into the same drop as the protocol.
  async function take(files) {
    const earlier = adding.missing && !files.some(([name]) => /\.toml$/i.test(name) && !adding.missing.includes(name)) && adding.sent;
    const drop = await upload("protocol", files, earlier ? earlier.drop : null);
    await add(earlier || { drop });
  }

  const which = (name) => el("button", { type: "button", key: name, onclick: () => attempt("protocol", () => add({ ...adding.sent, name })) }, name);
  return [
    dropZone("protocol", t("study.drop"), take),
    adding.missing && el("p", { class: "warning", role: "alert" }, t("study.missing", { names: adding.missing.join(", ") })),
    adding.several && [para(t("study.which")), row(adding.several.map(which))],
  ];
}
