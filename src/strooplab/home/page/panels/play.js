// Play: the game, who sits at the table, and the house rules.

import {
  button, card, fold, form, good, group, heading, note, row, select, submit, table, textField, tick,
} from "../controls.js";
import { el, focusNext, redraw } from "../drawing.js";
import { begin, jobBox, noWindow, windowNote } from "../jobs.js";
import { ask } from "../server.js";
import { has, language, number, t } from "../texts.js";
import { taskTitle } from "./teach.js";

const state = { variant: "confusion", names: [""], phones: 0, bots: 2, level: "medium", ghost: false, practice: 0, hands: null, table: false };
const actions = ["", "", "", ""];
const houseRules = {}; // by game
let offer;

export async function load() {
  offer = await ask("play/overview");
}

const counts = (least, most) =>
  Array.from({ length: most - least + 1 }, (_, i) => [least + i, String(least + i)]);
const within = (value, least, most) => Math.max(least, Math.min(value, most));

// Beside the keyboard's seats there is one at the mouse.
const mostHere = (game) => (state.table ? game.most : Math.min(game.keyboard + 1, game.most));

// Keeps the table within what the game seats, and returns the choices that are left.
function seats(game) {
  state.table &&= game.fits_table;
  state.names = state.names.slice(0, mostHere(game));
  if (state.table && state.names.length === 0) state.names = [""];
  if (!game.has_hands || (state.hands === "full" && state.names.length > 1)) state.hands = null;
  const ghost = Number(state.ghost);
  const phones = [state.names.length ? 0 : 1, Math.max(game.most - state.names.length - ghost, 0)];
  state.phones = within(state.phones, ...phones);
  const taken = state.names.length + state.phones + ghost;
  const bots = [Math.max(game.least - taken, 0), Math.max(game.most - taken, 0)];
  state.bots = within(state.bots, ...bots);
  return { phones: counts(...phones), bots: counts(...bots) };
}

const standIn = (seat) => t("game.player", { number: seat + 1 });

function place(game, seat) {
  if (state.table) return "at_table";
  return seat < game.keyboard && state.hands !== "full" ? "at_keyboard" : "at_mouse";
}

function people(game) {
  const resize = (names) => {
    state.names = names;
    if (names.length) focusNext(`name:${names.length - 1}`);
    redraw();
  };
  const name = (_, seat) =>
    textField(t(`game.${place(game, seat)}`, { number: seat + 1 }), state.names, seat, {
      key: `name:${seat}`,
      maxLength: offer.longest_name,
      placeholder: standIn(seat),
    });
  return group(
    t("game.here"),
    state.names.length > 0 && row(state.names.map(name)),
    row(
      button("game.add", () => resize([...state.names, ""]), { disabled: state.names.length >= mostHere(game) }),
      button("page.remove", () => resize(state.names.slice(0, -1)), { disabled: state.names.length <= Number(state.table) }),
    ),
  );
}

function rules(game) {
  const chosen = houseRules[game.name];
  const control = ([name, { choices, usual }]) => {
    if (typeof usual === "boolean") return tick(t(`rule.${name}`), chosen, name);
    const word = (value) => (has(`rule.${name}_${value}`) ? t(`rule.${name}_${value}`) : String(value));
    return row(select(t(`rule.${name}`), chosen, name, [...new Set([...choices, usual])].map((value) => [value, word(value)])));
  };
  const action = (_, i) => textField(t("game.action", { number: i + 1 }), actions, i, { maxLength: 40 });
  // Twelve cards cannot be played by keys, so at most one person here can hold them.
  const hands = [null, "four", "mixed", ...(state.names.length > 1 ? [] : ["full"])].map((kind) => [kind, t(`game.hands_${kind ?? "usual"}`)]);
  const warmUps = [0, 2, 4, 8].map((count) => [count, String(count)]);
  const common = row(select(t("game.practice"), state, "practice", warmUps), game.has_hands && select(t("game.hands"), state, "hands", hands));
  return fold("game.rules", common, Object.entries(game.rules).map(control), game.own_actions && row(actions.map(action)));
}

function start(game) {
  const changed = Object.entries(houseRules[game.name]).filter(([name, value]) => value !== game.rules[name].usual);
  focusNext("job:play");
  begin("play", "play/start", {
    ...state,
    ...(state.table && { phones: 0, bots: 0, ghost: false }),
    language: language(),
    names: state.names.map((name, seat) => name.trim() || standIn(seat)),
    rules: Object.fromEntries(changed),
    actions: game.own_actions ? actions.map((each) => each.trim()).filter(Boolean) : [],
  });
}

function played({ rounds, over, winners, standings }) {
  if (!rounds) return note(t("game.no_rounds"));
  const line = ({ name, bot, points, right, mean_ms }) => [
    [name, bot && el("small", {}, ` ${t("game.bot")}`)],
    number(points),
    `${number(100 * right)} %`,
    mean_ms === null ? "–" : `${number(mean_ms)} ms`,
  ];
  return [
    good(el("b", {}, over ? t("game.won", { names: winners.join(", ") }) : t("game.stopped", { count: rounds }))),
    table([t("page.name"), t("game.points"), t("game.right"), t("game.time")], standings.map(line)),
  ];
}

export function view() {
  const game = offer.games.find((each) => each.name === state.variant);
  houseRules[game.name] ??= Object.fromEntries(Object.entries(game.rules).map(([name, { usual }]) => [name, usual]));
  const left = seats(game);
  return [
    heading(t("play.title"), t("play.lead")),
    windowNote(),
    card(
      "game.new",
      form(
        () => start(game),
        row(select(t("game.game"), state, "variant", offer.games.map(({ name }) => [name, taskTitle(name)]))),
        note(t(`about.${game.name}`)),
        game.fits_table && tick(t("game.table"), state, "table", { hint: t("game.table_hint") }),
        people(game),
        !state.table && row(
          select(t("game.phones"), state, "phones", left.phones),
          select(t("game.bots"), state, "bots", left.bots),
          state.bots > 0 && select(t("game.level"), state, "level", offer.levels.map((level) => [level, t(`levels.${level}`)])),
        ),
        !state.table && offer.has_sessions && tick(t("game.ghost"), state, "ghost"),
        rules(game),
        row(submit("game.start", { disabled: noWindow() })),
      ),
      jobBox("play", played),
    ),
  ];
}
