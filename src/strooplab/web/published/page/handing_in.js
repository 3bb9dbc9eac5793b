// Handing in by hand: as a file, through the share sheet, or as a code. on_jatos.js is the other way.

import { filled } from "./headline.js";
import { $, giveSpaceTo, showPanel } from "./panels.js";
import { showShortCode } from "./showing.js";

// Mail programs and text editors cope badly with longer lines.
const LINE = /.{1,72}/g;

// Another site's frame may forbid downloads and new tabs, and a page cannot find out whether it does.
const isFramed = () => window.top !== window;

/** The link that sends this participant back to a recruiting service. */
export const completionLink = (study, participant) => study.completion_url.replaceAll("{participant}", encodeURIComponent(participant));

/** A way of handing in, as one_study.js needs it. `kept` is what the browser stores of the visit. */
export class ByHand {
  constructor(study, { kept, store }) {
    Object.assign(this, { study, kept, store, mayStartAnew: true });
  }

  enter() {}

  handIn() {
    const { study, kept } = this;
    kept.session = null;
    this.store();
    offer([kept.outcome], study, () => {
      kept.taken = true;
      this.store();
      this.showLink();
    });
    this.showLink();
    showShortCode(kept.outcome, kept.earlier ?? []);
    showPanel("result", "hand-in");
  }

  showLink() {
    const [{ study, kept }, link] = [this, $("complete")];
    if (!study.completion_url || !kept.taken) return;
    link.href = completionLink(study, kept.outcome.participant);
    link.hidden = false;
    giveSpaceTo(link);
    link.onclick = () => {
      if (isFramed()) $("status").textContent = filled(study.texts.no_tab, { address: link.href });
    };
  }
}

/** Offers the outcomes as one file. `onTaken()` is called whenever they have been taken away. */
export function offer(outcomes, study, onTaken) {
  const { texts } = study;
  const { participant, session } = outcomes[outcomes.length - 1];
  const parts = [study.name, participant, session.slice(0, 16).replace(/\D/g, "")];
  const name = `${parts.map((part) => part.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 40)).join("_")}.txt`;
  const entries = outcomes.map((each) => `${each.session}\n${each.code.match(LINE).join("\n")}\n`);
  // Share sheets take plain text, but not JSON or a type of our own.
  const file = new File([`${texts.file_note}\n\n${entries.join("\n")}`], name, { type: "text/plain" });
  const url = URL.createObjectURL(file);
  const tell = (text, taken) => {
    $("status").textContent = text;
    if (taken) onTaken();
  };
  tell("", false);

  $("save").onclick = () => {
    Object.assign(document.createElement("a"), { href: url, download: name }).click();
    if (!isFramed()) return tell(filled(texts.saved, { file: name }), true);
    tell(filled(texts.maybe_saved, { file: name }), false);
    if ($("copy")) giveSpaceTo($("copy"));
  };
  $("share").hidden = !navigator.canShare?.({ files: [file] });
  $("share").onclick = () =>
    navigator.share({ files: [file] }).then(
      () => tell("", true),
      (error) => tell(error.name === "AbortError" ? "" : texts.not_shared, false),
    );
  if ($("code")) offerCode(outcomes[0], texts, tell);
}

function offerCode({ code, short }, texts, tell) {
  const box = $("code");
  const copied = () => tell(filled(texts.copied, { count: box.value.length }), true);
  const selectAll = () => {
    box.focus();
    box.setSelectionRange(0, box.value.length);
  };
  box.value = code;
  box.onclick = selectAll;
  box.oncopy = () => box.selectionEnd - box.selectionStart === box.value.length && copied();
  const copy = async (text) => {
    box.value = text;
    try {
      await navigator.clipboard.writeText(text);
      copied();
    } catch {
      // A page without HTTPS, or in another site's frame, has only the old way.
      selectAll();
      if (!document.execCommand("copy")) tell(texts.copy_by_hand, false);
    }
  };
  $("copy").onclick = () => copy(code);
  if (short) $("copy-short").onclick = () => copy(short);
}
