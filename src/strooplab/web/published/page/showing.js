// Handing in by showing the phone: the short code as a QR code, small at first and then large.

import { $ } from "./panels.js";
import { qrModules } from "./qr.js";

const MARGIN = 4; // squares of white that a reader needs around the code

function draw(canvas, modules) {
  canvas.width = canvas.height = modules.length + 2 * MARGIN;
  const pen = canvas.getContext("2d");
  pen.fillStyle = "#fff";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.fillStyle = "#000";
  modules.forEach((row, y) => row.forEach((dark, x) => dark && pen.fillRect(MARGIN + x, MARGIN + y, 1, 1)));
  canvas.style.setProperty("--squares", canvas.width);
}

/** A session that is too long for a QR code has its short code only as text. */
export const hasQrCode = ({ short }) => Boolean(short && qrModules(short));

function enlarge({ short, participant }) {
  draw($("large").querySelector("canvas"), qrModules(short));
  $("large").querySelector("p").textContent = participant;
  $("large").showModal();
}

/** `earlier` are the results of those who had the device before, and took nothing away. */
export function showShortCode(outcome, earlier) {
  $("short").hidden = !outcome.short;
  $("scannable").hidden = !hasQrCode(outcome);
  if (!$("scannable").hidden) draw($("enlarge").firstElementChild, qrModules(outcome.short));
  $("enlarge").onclick = () => enlarge(outcome);
  $("large").onclick = () => $("large").close();
  const button = (each) => Object.assign(document.createElement("button"), { textContent: each.participant, onclick: () => enlarge(each) });
  $("earlier").hidden = !earlier.length;
  $("earlier").lastElementChild.replaceChildren(...earlier.map(button));
}
