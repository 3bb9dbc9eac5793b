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
export function showShortCode({ short, participant }) {
  $("short").hidden = !short;
  const modules = short && qrModules(short);
  $("scannable").hidden = !modules;
  if (!modules) return;
  for (const canvas of document.querySelectorAll("canvas.qr")) draw(canvas, modules);
  $("large").querySelector("p").textContent = participant;
  $("enlarge").onclick = () => $("large").showModal();
  $("large").onclick = () => $("large").close();
}
