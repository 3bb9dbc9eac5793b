// The screen on which an experiment is begun, followed and answered.

import { localTime } from "../session_runner.js";
import { button, card, el, field, note } from "./elements.js";
import { dayAt, daysIn, isWith } from "./experiment.js";
import { nameOf, tagOf } from "./tags.js";

const testOf = ({ tests }, { variant }) => tests.find((test) => test.variant === variant) ?? tests[0];

/** Today's lot while its test is still to come, and then the next day's. */
function lot({ diary, words }, { experiment, next_with }) {
  const [now, { tag }] = [localTime(), experiment];
  const today = dayAt(experiment, diary.days, now);
  const isTaken = daysIn(experiment, diary.days).some((day) => day.experiment.day === today && day.unfit !== "stopped");
  if (today && !isTaken) return words.say(isWith(experiment, today) ? "track.today_with" : "track.today_without", { tag });
  return words.say(next_with ? "track.next_with" : "track.next_without", { tag });
}

function progress(app, state) {
  const { words } = app;
  return [
    el("p", { id: "lot" }, lot(app, state)),
    el("progress", { value: state.days, max: state.days + state.more_days, "aria-label": words.say("experiment") }),
    note(`${testOf(app, state.experiment).title} · ${words.say("track.more_days", { count: state.more_days })}`),
  ];
}

function answer(app, state) {
  const [sentence, interval] = app.words.answer(state, testOf(app, state.experiment).measure);
  return [el("p", { class: "answer" }, sentence), interval && note(interval)];
}

/** For another screen: how the experiment stands, or the answer that came with `day`. */
export function experimentNews(app, day) {
  const [state] = app.diary.experiments;
  const isAnswered = state?.effect && day?.experiment?.day > 0 && day.experiment.began === state.experiment.began;
  return (state?.more_days > 0 || isAnswered) && el("div", { class: "box news" }, isAnswered ? answer(app, state) : progress(app, state));
}

function beginning(app) {
  const { diary, words, tests } = app;
  const name = el("input", { id: "experiment-tag", maxlength: 40, autocapitalize: "none", autocomplete: "off", placeholder: words.say("track.tag_ideas").split(", ")[0] });
  const test = el("select", { id: "experiment-test" }, tests.map((each) => el("option", {}, each.title)));
  test.selectedIndex = tests.indexOf(app.test);
  const fault = el("p", { class: "fault", role: "alert" });
  const begin = () => {
    const tag = tagOf(name.value, "");
    if (!tag || tag !== nameOf(tag)) return void (fault.textContent = words.say("bad_experiment"));
    diary.beginExperiment(tag, tests[test.selectedIndex].variant);
    app.choose(tests[test.selectedIndex]);
  };
  return card(
    words.say("new_experiment"),
    note(words.say("experiment_text")),
    field(words.say("experiment_tag"), name),
    field(words.say("experiment_test"), test),
    fault,
    button("begin", words.say("begin"), begin, "main"),
  );
}

/** It takes a second tap. */
function givingUp(app) {
  const { diary, words } = app;
  const confirm = () => {
    diary.endExperiment("ended");
    app.draw();
  };
  const ask = () => first.replaceWith(card("", el("p", {}, words.say("give_up_question")), el("div", { class: "row" }, button("give-up", words.say("give_up"), confirm), button("go-on", words.say("session.continue"), () => app.draw(), "main"))));
  const first = button("ask", words.say("give_up"), ask);
  return first;
}

export function experimentScreen(app) {
  const { diary, words } = app;
  const { running, experiments } = diary;
  const past = (state) => card(`${state.experiment.tag} · ${words.date(state.experiment.began)}`, answer(app, state));
  const [latest, ...earlier] = experiments.filter((state) => !state.more_days);
  const now = running ? [card(running.experiment.tag, progress(app, running), note(words.say("as_dealt"))), givingUp(app)] : beginning(app);
  const first = [now, latest && past(latest)];
  return { title: words.say("experiment"), body: [!running && latest?.effect ? first.reverse() : first, earlier.map(past)] };
}
