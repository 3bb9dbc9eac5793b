// Pupils hand in by showing their phone: the server reads each frame of the webcam, or a photograph.

import { $, add, write } from "./elements.js";
import { sleep } from "../web/clocks.js";

const [BETWEEN_MS, AFTER_FAULT_MS] = [60, 1000];
const SAME_SHOWING_MS = 2500; // a phone stays in view for many frames
const LONGEST_PX = 2400;
const TONES_HZ = { new: [660, 990], again: [660], refused: [220, 180] };

const lastSeen = new Map();
let sounds = null;

function sound(outcome) {
  TONES_HZ[outcome].forEach((frequency, i) => {
    const tone = new OscillatorNode(sounds, { frequency });
    tone.connect(new GainNode(sounds, { gain: 0.25 })).connect(sounds.destination);
    tone.start(sounds.currentTime + 0.11 * i);
    tone.stop(sounds.currentTime + 0.11 * i + 0.1);
  });
}

function say(outcome, text) {
  const line = $("scanned");
  line.className = outcome;
  write(line, line.dataset[outcome]?.replace("{name}", () => text) ?? text);
}

function tell({ outcome, text }) {
  const isNews = outcome === "new" || !(performance.now() < lastSeen.get(text) + SAME_SHOWING_MS);
  lastSeen.set(text, performance.now());
  if (!isNews) return;
  say(outcome, text);
  sound(outcome);
  if (outcome === "new") $("handed-in").prepend(add($("handed-in"), "li", { textContent: text }));
}

/** Sends a frame or a photograph, and gives what became of the results in it. */
async function read(source, width, height) {
  const scale = Math.min(LONGEST_PX / Math.max(width, height), 1);
  const canvas = Object.assign(document.createElement("canvas"), { width: width * scale, height: height * scale });
  canvas.getContext("2d").drawImage(source, 0, 0, canvas.width, canvas.height);
  const body = await new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", 0.9));
  const reply = await fetch("/teacher/scan", { method: "PUT", body }).catch(() => null);
  const results = reply?.ok ? (await reply.json()).results : [{ outcome: "refused", text: (await reply?.text()) ?? $("lost").textContent }];
  results.forEach(tell);
  if (!reply?.ok) await sleep(AFTER_FAULT_MS);
  return results;
}

/** Those that gave no result stay listed, since the next photograph's news takes the line. */
async function readPhotographs({ target }) {
  $("unread").replaceChildren();
  for (const file of [...target.files]) {
    const picture = await createImageBitmap(file).catch(() => null);
    const results = picture ? await read(picture, picture.width, picture.height) : [];
    const refusals = results.filter(({ outcome }) => outcome === "refused").map(({ text }) => `${file.name}: ${text}`);
    if (!results.length) {
      refusals.push(target.dataset.unread.replace("{name}", () => file.name));
      tell({ outcome: "refused", text: refusals[0] });
    }
    if (target.files.length > 1) for (const textContent of refusals) add($("unread"), "li", { textContent });
  }
  target.value = "";
}

async function watch(video, stream) {
  video.srcObject = stream;
  while ($("camera").open && stream.active) {
    if (video.videoWidth) await read(video, video.videoWidth, video.videoHeight);
    await sleep(BETWEEN_MS);
  }
  for (const track of stream.getTracks()) track.stop();
}

export async function openCamera() {
  sounds ??= new AudioContext();
  say("waiting", $("scanned").dataset.hint);
  $("photographs").onchange = readPhotographs;
  $("camera").showModal();
  // A browser gives its camera only to a page from this computer, or over HTTPS.
  const asked = navigator.mediaDevices?.getUserMedia({ video: { width: 1920, height: 1080 } });
  const stream = await asked?.catch(() => null);
  if (stream) await watch($("camera").querySelector("video"), stream);
  if ($("camera").open && !stream?.active) say("refused", $("scanned").dataset[asked ? "noCamera" : "elsewhere"]);
}
