// The page's texts. They are written as in stimuli/language.py, with the same plural forms.

const PLURAL_ORDER = ["zero", "one", "two", "few", "many", "other"];
let tables = {};
let code = "en";

export const language = () => code;
export const languages = () => Object.keys(tables);

export function useTexts(all, wanted) {
  tables = all;
  code = wanted.map((tag) => [tag, tag.split("-")[0]]).flat().find((tag) => tag in all) ?? "en";
}

// A language of the user's own may have a name that the browser does not accept.
export function locale(tag = code) {
  try {
    return Intl.getCanonicalLocales(tag)[0];
  } catch {
    return "en";
  }
}

const text = (key) => tables[code]?.[key] ?? tables.en?.[key];
export const has = (key) => text(key) !== undefined;

// The server sends a message as { key, text, lang }.
export const isWorded = (value) => value?.constructor === Object && "text" in value;
const plain = (value) => (isWorded(value) ? value.text : value);

export function t(key, values = {}) {
  return (text(key) ?? key).replace(/{(\w+)(?::([^{}]*))?}/g, (_, name, forms) => {
    const value = values[name];
    const shown = typeof value === "number" ? number(value) : plain(value);
    return forms ? plural(value, forms.split("|")).replace("#", shown) : shown;
  });
}

function plural(count, forms) {
  const rules = new Intl.PluralRules(locale());
  const kinds = PLURAL_ORDER.filter((kind) => rules.resolvedOptions().pluralCategories.includes(kind));
  return forms[Math.min(kinds.indexOf(rules.select(count)), forms.length - 1)];
}

export const number = (value, digits = 0) =>
  value.toLocaleString(locale(), { minimumFractionDigits: digits, maximumFractionDigits: digits });

export const when = (iso) =>
  new Date(iso).toLocaleString(locale(), { dateStyle: "medium", timeStyle: "short" });

export const languageName = (tag) => tables[tag]["page.language_name"] ?? tag;
