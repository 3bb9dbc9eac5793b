// A day's tags, as `strooplab track --tag` takes them (the twin is app/options/tags.py), and their editor.

import { el, field } from "./elements.js";

const NAME = /^[\p{L}\p{N}_][\p{L}\p{N}_ -]{0,39}$/u;
// A comma before three digits could mark thousands or decimals.
const NUMBER = /^(?![-+]?[1-9]\d{0,2},\d{3}$)[-+]?(\d{1,9}([.,]\d{1,9})?|[.,]\d{1,9})$/;
const [ENDS_IN_NUMBER, HOURS] = [/^(.*\S)\s+(\d[\d.,:]*)$/, /^(\d{1,2}):([0-5]\d)$/];
const [OFFERED, AT_FIRST] = [12, 5];

/** The tag, or null if these are no name and number. The number may be empty, or hours such as 7:30. */
export function tagOf(nameText, numberText) {
  const [name, inline = "", ...more] = nameText.normalize().toLowerCase().split("=").map((part) => part.trim());
  const number = (numberText.trim() || inline).replace(HOURS, (_, hours, minutes) => Number((Number(hours) + minutes / 60).toFixed(2)));
  if (more.length || !NAME.test(name) || (number && !NUMBER.test(number))) return null;
  return number ? `${name}=${number}` : name;
}

/** As `tagOf`, but it also takes "sleep 7" if `takesNumber("sleep")`. "omega 3" stays a name. */
export function typedTag(nameText, numberText, takesNumber) {
  const [, head, tail] = (!numberText.trim() && nameText.trim().match(ENDS_IN_NUMBER)) || [];
  const isParted = head && (takesNumber(tagOf(head, "")) || /\D/.test(tail));
  return isParted ? tagOf(head, tail) : tagOf(nameText, numberText);
}

export const nameOf = (tag) => tag.split("=")[0];
export const spelt = (tag) => tag.replace("=", "\u00a0");

/** Its `element`, and `addTyped()`, which takes what is typed but not yet added and gives whether that went well. */
export function tagEditor({ diary, words, study }, day) {
  const chosen = new Map(day.tags.map((tag) => [nameOf(tag), tag]));
  const earlier = diary.days.flatMap((each) => each.tags);
  const sleep = words.say("sleep");
  const hasNumber = new Map([...earlier.map((tag) => [nameOf(tag), tag.includes("=")]), [sleep, true]]);
  const offered = new Set([...new Set(earlier.reverse().map(nameOf))].slice(0, OFFERED));
  for (const idea of [sleep, ...words.say("track.tag_ideas").split(", ")]) if (offered.size < AT_FIRST) offered.add(idea);
  const name = el("input", { id: "tag-name", maxlength: 60, autocapitalize: "none", autocomplete: "off" });
  const number = el("input", { id: "tag-number", inputmode: "decimal", autocomplete: "off" });
  const [chips, fault] = [el("div", { class: "chips" }), el("p", { id: "bad-tag", class: "fault", role: "alert" })];

  function draw() {
    const chip = (own) => el("button", { "aria-pressed": chosen.has(own), onclick: () => press(own) }, spelt(chosen.get(own) ?? own));
    chips.replaceChildren(...[...new Set([...offered, ...chosen.keys()])].map(chip));
  }
  function keep() {
    diary.edit(day.session, { tags: [...chosen.values()] });
    draw();
  }
  function press(own) {
    if (chosen.delete(own)) return keep();
    if (!hasNumber.get(own)) return add(own);
    name.value = own;
    number.placeholder = own === sleep ? words.say("hours") : "";
    number.focus();
  }
  function add(tag) {
    const most = study.diary.most_tags;
    const isFull = tag && chosen.size >= most && !chosen.has(nameOf(tag));
    fault.textContent = isFull ? words.say("many_tags", { most }) : tag ? "" : words.say("bad_tag");
    if (fault.textContent) return false;
    chosen.set(nameOf(tag), tag);
    keep();
    return true;
  }
  function addTyped() {
    if (!(name.value + number.value).trim()) return true;
    const tag = typedTag(name.value, number.value, (own) => hasNumber.get(own));
    if (hasNumber.get(tag)) fault.textContent = words.say("needs_number", { tag });
    else if (add(tag)) name.value = number.value = number.placeholder = "";
    if (fault.textContent) fault.scrollIntoView({ block: "center" });
    return !fault.textContent;
  }

  name.onkeydown = number.onkeydown = (event) => void (event.key === "Enter" && addTyped() && event.target.blur());
  const adding = el("button", { id: "tag-add", "aria-label": words.say("add"), onclick: addTyped }, "+");
  draw();
  return { element: [chips, el("div", { class: "fields" }, field(words.say("tag"), name), field(words.say("number"), number), adding), fault], addTyped };
}
