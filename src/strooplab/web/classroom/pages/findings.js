// The reveal: one task's result, or several tasks on one axis beside their differences.

import { drawChart, drawRows } from "./chart.js";
import { add, copy, write } from "./elements.js";

// The ranking shows only once the teacher opens it, and stays open as results come in.
const opened = new Set();

/** Scores come first, each by itself, and the RT effects after them. */
export function articles(findings, comparisons) {
  const effects = findings.filter(({ ranking }) => !ranking);
  return [...findings.filter(({ ranking }) => ranking).map(ranked), ...effectArticles(effects, comparisons)];
}

function ranked(finding) {
  const [article, list] = [single(finding), copy("ranking")];
  for (const cells of finding.ranking) {
    const line = add(list.querySelector("ol"), "li");
    for (const textContent of cells) add(line, "span", { textContent });
  }
  list.open = opened.has(finding.variant);
  list.ontoggle = () => (list.open ? opened.add(finding.variant) : opened.delete(finding.variant));
  article.querySelector(".words").append(list);
  return article;
}

function effectArticles(findings, comparisons) {
  if (findings.length < 2) return findings.map(single);
  // A mean RT is no difference, so it cannot share an axis with one.
  const kinds = [true, false].map((kind) => findings.filter(({ difference }) => difference === kind));
  return kinds.filter((own) => own.length).map((own) => {
    const between = comparisons.filter(({ variant }) => own.some((each) => each.variant === variant));
    return own.length > 1 ? several(own, between) : single(own[0]);
  });
}

function fill(element, { figure, range, sentences }) {
  write(element.querySelector(".figure"), figure);
  write(element.querySelector(".range"), range);
  for (const textContent of sentences) add(element.querySelector(".sentences"), "p", { textContent });
}

function single(finding) {
  const article = copy("finding");
  const part = (selector) => article.querySelector(selector);
  fill(article, finding);
  write(part("h2"), finding.title);
  write(part(".note"), finding.note);
  write(part(".sum"), finding.sum);
  const max = Math.max(...finding.conditions.map(({ ms }) => ms));
  for (const { label, ms, text, subtracted } of finding.conditions) {
    const className = subtracted ? "subtracted" : "";
    add(part("dl"), "dt", { className, textContent: label });
    add(add(part("dl"), "dd", { className }), "progress", { max, value: ms });
    add(part("dl"), "dd", { className, textContent: text });
  }
  drawChart(part("svg"), finding);
  return article;
}

function several(findings, comparisons) {
  const article = copy("finding");
  const measures = new Set(findings.map(({ measure }) => measure));
  write(article.querySelector("h2"), [...measures].join(" · "));
  const rows = findings.map((each) => ({ ...each, label: measures.size > 1 ? each.title : each.task }));
  drawRows(article.querySelector("svg"), rows);
  article.querySelector(".words").replaceChildren(...comparisons.map(comparisonSection));
  article.classList.toggle("crowded", comparisons.length > 1);
  return article;
}

/** One figure of the class, above the same figure of other classes and of published studies. */
export function besideOthers({ title, rows, note }) {
  const article = copy("finding");
  write(article.querySelector("h2"), title);
  drawRows(article.querySelector("svg"), rows, 120);
  const words = article.querySelector(".words");
  words.replaceChildren();
  for (const { label, procedure } of rows) {
    add(words, "h3", { textContent: label });
    add(words, "p", { className: "note", textContent: procedure });
  }
  add(words, "p", { textContent: note });
  return article;
}

function comparisonSection(comparison) {
  const section = copy("comparison");
  fill(section, comparison);
  write(section.querySelector("h3"), comparison.title);
  write(section.querySelector(".note"), [comparison.basis, ...comparison.cautions].join(" "));
  return section;
}
