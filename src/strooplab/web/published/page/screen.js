// The window around a study: full screen, the focus, and what a protocol requires of the device.

import { keyName } from "../web/scene.js";
import { pageView } from "../web/view.js";
import { filled } from "./headline.js";
import { $, showNotice, showPanel } from "./panels.js";

/** A study that needs a keyboard shows its keys, also on a tablet. */
export function viewFor({ needs_keyboard }) {
  return needs_keyboard ? { ...pageView, screenKind: () => ({ ...pageView.screenKind(), touch: 0 }) } : pageView;
}

/** The offer stands beside the screens that begin something, and nobody has to take it. */
export function offerFullScreen({ full_screen_key }) {
  const button = $("full-screen");
  const update = () => (button.hidden = !document.fullscreenEnabled || Boolean(document.fullscreenElement));
  button.onclick = () => {
    button.blur();
    document.documentElement.requestFullscreen().catch(() => {});
  };
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || document.body.classList.contains("running")) return;
    if (keyName(event.code) === full_screen_key && button.offsetParent) button.click();
  });
  document.addEventListener("fullscreenchange", update);
  update();
}

/** In a frame, keys go to the page around it until the frame has the focus. */
export function keepFocus() {
  if (window.top === window) return;
  const update = () => ($("unfocused").hidden = document.hasFocus() || Boolean(pageView.screenKind().touch));
  addEventListener("pointerdown", () => focus());
  for (const name of ["focus", "blur"]) addEventListener(name, update);
  focus();
  update();
}

function nextEvent(name, holds) {
  return new Promise((resolve) => {
    addEventListener(name, function heard(event) {
      if (holds(event)) resolve(removeEventListener(name, heard));
    });
  });
}

/** Resolves once the device is as the protocol requires. Until then it says what is missing. */
export async function whenFit({ min_screen_px, needs_keyboard, texts }) {
  const [width, height] = min_screen_px ?? [0, 0];
  const isLarge = () => innerWidth >= width && innerHeight >= height;
  if (!isLarge()) {
    showNotice(filled(texts.small_screen, { width, height }));
    $("panel").toggleAttribute("data-offers-full-screen", true);
    await nextEvent("resize", isLarge);
    $("panel").toggleAttribute("data-offers-full-screen", false);
  }
  if (needs_keyboard && pageView.screenKind().touch) {
    showNotice(texts.no_keyboard);
    await nextEvent("keydown", ({ code }) => code === "Space");
  }
  showPanel();
}
