// Who takes the study and which of its deals they get, from the page's address or by chance.

// Recruiting services have their own names for a participant's code.
const NAMES = { participant: ["participant", "code", "prolific_pid", "workerid"], number: ["number"], group: ["group"] };

// Parts that are likely to name a participant. A page cannot know: some hosts give everyone one `id`.
const LIKE_A_CODE = /^(id|pid|uid|ppn|subj?|subject|survey_?code|(participant|subject|sona|prolific|user|worker|response)[_-]?(id|code))$/;
// A recruiting service's placeholder that was never filled in would give everyone one code.
const UNFILLED = /[{}]|%\w+%|^[[<].*[\]>]$|^X{4,}$/;
const PROLIFIC = ["PROLIFIC_PID", "STUDY_ID", "SESSION_ID"];

/** Its message is the part of the address. `text` names the text that says what is wrong. */
export class BadAddress extends Error {
  constructor(part, text = "bad_address") {
    super(part);
    this.text = text;
  }
}

const partsOf = (query) => new Map([...new URLSearchParams(query)].map(([name, text]) => [name.toLowerCase(), text.trim()]));

/** Those of `participant`, `number` and `group` that the query gives. Throws for a wrong one. */
export function readAddress(query, { groups, needs_group, id_parameter }) {
  const given = partsOf(query);
  const names = id_parameter ? { ...NAMES, participant: [id_parameter] } : NAMES;
  const readers = {
    participant: (text) => /^(?![=+@-])(?:[^\p{C}\p{Z}\uFFFD]| ){1,64}$/u.test(text) && !UNFILLED.test(text) && text.normalize(),
    number: (text) => /^\d{1,9}$/.test(text) && Number(text),
    group: (text) => groups.find((group) => group.toLowerCase() === text.toLowerCase()),
  };
  const address = {};
  for (const [name, read] of Object.entries(readers)) {
    const part = names[name].find((spelt) => given.get(spelt.toLowerCase()));
    if (!part || (name === "group" && !groups.length)) continue;
    address[name] = read(given.get(part.toLowerCase()));
    if (!address[name]) throw new BadAddress(part);
  }
  if (needs_group && !address.group) throw new BadAddress("group");
  if (address.participant) return address;
  if (id_parameter) throw new BadAddress(id_parameter);
  const ignored = [...given.keys()].find((name) => LIKE_A_CODE.test(name) && given.get(name));
  if (ignored) throw new BadAddress(ignored, "unread_code");
  return address;
}

/** Prolific's three parameters, as far as the query has them. Throws for a wrong one. */
export function readProlific(query) {
  const given = partsOf(query);
  const found = PROLIFIC.map((name) => [name, given.get(name.toLowerCase())]).filter(([, text]) => text);
  if (!given.get("prolific_pid")) return {};
  const wrong = found.find(([, text]) => UNFILLED.test(text));
  if (wrong) throw new BadAddress(wrong[0]);
  return Object.fromEntries(found.filter(([, text]) => /^\w[\w .-]{0,63}$/.test(text)));
}

/** A number that looks drawn at random, and is the same whenever this text comes again. */
export function drawnBy(text) {
  let hash = 0x811c9dc5;
  for (const sign of text) hash = Math.imul(hash ^ sign.codePointAt(0), 0x01000193);
  for (const factor of [0x85ebca6b, 0xc2b2ae35]) hash = Math.imul(hash ^ (hash >>> 16), factor);
  return (hash ^ (hash >>> 16)) >>> 0;
}

export const drawn = (count) => Math.floor(Math.random() * count);

/**
 * The participant, their number, and the place of their deal. Someone with a code keeps their
 * group and keys. After `visits` earlier sessions they get another sequence.
 */
export function allot(address, { deals, groups, balanced_after, animals, name }, visits = 0) {
  const participant = address.participant ?? `${animals[drawn(animals.length)]}-${100_000 + drawn(900_000)}`;
  const number = address.number ?? 1 + (drawnBy(`${name}/${participant}`) % deals.length);
  let deal = (number - 1 + visits * balanced_after) % deals.length;
  if (address.group) deal += groups.indexOf(address.group) - (deal % groups.length);
  return { participant, number, deal };
}
