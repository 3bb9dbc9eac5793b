// Screens and questions around the tasks. This is the twin of experiments/session/steps.py and questions.py.
// `fitted` is a Fitted whose value has the `scenes`, and `pick(value)` finds the step or the question in it.

import { fitting } from "./scene.js";

/** `given` has the answers so far. `keep(name, answer)` stores another. Gives the seconds that it all took. */
export async function runStep(stage, fitted, pick, given, keep) {
  const began = stage.now();
  const waits = () => stage.now() < began + 1000 * pick(fitted.value).seconds;
  const pages = (value) => pick(value).pages.map((at) => value.scenes[at]);
  if (waits()) {
    await fitted.read(stage, (value) => pages(value).slice(0, -1));
    while (waits()) await choose(stage, fitted, (value) => value.scenes[pick(value).waiting], () => !waits());
    await fitted.read(stage, (value) => pages(value).slice(-1));
  } else await fitted.read(stage, pages);
  for (const [i, { name }] of pick(fitted.value).questions.entries()) {
    if (!Object.hasOwnProperty.call(given, name)) await keep(name, await answerTo(stage, fitted, (value) => pick(value).questions[i]));
  }
  return Math.round((stage.now() - began) / 100) / 10;
}

/** The choice in the scene that `pick(value)` gives, or "" once `over()`. */
export async function choose(stage, fitted, pick, over = () => false) {
  for (;;) {
    if (fitted.turned) await fitted.refit();
    const choice = await stage.choose(pick(fitted.value), () => fitted.turned || over());
    if (choice || over()) return choice;
  }
}

export async function answerTo(stage, fitted, pick) {
  const { kind, values } = pick(fitted.value);
  if (kind === "choice") return values[await choose(stage, fitted, (value) => value.scenes[pick(value).scene])];
  return (kind === "text" ? typedText : typedNumber)(stage, fitted, pick);
}

async function typedNumber(stage, fitted, pick) {
  let text = "";
  const sceneOf = (value) => {
    const { scene, typed, display } = pick(value);
    if (!text) return value.scenes[scene];
    const shapes = value.scenes[typed].shapes.map((shape, at) => (at === display ? { ...shape, text } : shape));
    return { ...value.scenes[typed], shapes };
  };
  for (let choice; (choice = await choose(stage, fitted, sceneOf)) !== "continue"; ) {
    if (choice === "erase") text = text.slice(0, -1);
    else if (choice !== "." || /^\d+$/.test(text)) text = (text + choice).slice(0, pick(fitted.value).digits);
  }
  return text;
}

/** A phone's keyboard changes the window's shape, so the layout stays as it is meanwhile. */
async function typedText(stage, fitted, pick) {
  if (fitted.turned) await fitted.refit();
  const { scene, typed, text, letters } = pick(fitted.value);
  const sceneNow = () => fitted.value.scenes[field.value.trim() ? typed : scene];
  const field = Object.assign(document.createElement("textarea"), { className: "typed-answer", maxLength: letters });
  field.setAttribute("aria-label", text);
  const place = () => {
    const box = sceneNow().targets.find(({ answer }) => answer === "field");
    const { scale, left, top } = fitting(sceneNow(), stage.painter.element.clientWidth, stage.painter.element.clientHeight);
    const sizes = { left: left + (box.x - box.width / 2) * scale, top: top + (box.y - box.height / 2) * scale };
    Object.assign(sizes, { width: box.width * scale, height: box.height * scale });
    for (const name in sizes) field.style[name] = `${sizes[name]}px`;
  };
  let entered = false;
  field.addEventListener("keydown", (event) => {
    const key = { Enter: "return", " ": "space" }[event.key];
    if (key === "return" || (key && !field.value)) event.preventDefault();
    if (key && !event.repeat && !event.isComposing) entered ||= sceneNow().targets.some((target) => target.key === key);
  });
  document.body.append(field);
  addEventListener("resize", place);
  place();
  field.focus();
  while (!entered) {
    const shown = sceneNow();
    const choice = await stage.choose(shown, () => entered || sceneNow() !== shown);
    entered ||= choice === "continue";
  }
  removeEventListener("resize", place);
  field.remove();
  return field.value.trim().replace(/\s+/g, " ");
}
