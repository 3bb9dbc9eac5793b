// A simulated person on the daily test's page, whose clock jumps from one timer to the next. So a test of three
// minutes takes a second or two, and its times do not depend on how busy the machine is.
// `robot.set({ ... })` changes the person and their `clock`. Both outlast a reload.
/* global window, document, addEventListener, MutationObserver, PointerEvent */
(() => {
  const [RealDate, FRAME_MS] = [Date, 1000 / 60];
  const person = { clock: RealDate.now(), seed: 1, ms: 650, simpleMs: 300, errors: 0.04, tapsEarly: 0, trialsLeft: null, ...JSON.parse(localStorage.robot ?? "{}") };
  let [now, offset, ids, isPumping] = [1000, person.clock - 1000, 0, true];
  const keep = () => (localStorage.robot = JSON.stringify({ ...person, clock: offset + now }));
  addEventListener("pagehide", keep);

  const [timers, { port1, port2 }] = [new Map(), new MessageChannel()];
  function pump() {
    // Time stands still while nothing but the page's heartbeat waits for it.
    isPumping = person.trialsLeft !== 0 && [...timers.values()].some((timer) => !timer.every);
    if (!isPumping) return;
    const [id, timer] = [...timers].reduce((a, b) => (b[1].at < a[1].at ? b : a));
    now = Math.max(now, timer.at);
    if (timer.every) timer.at += timer.every;
    else timers.delete(id);
    port2.postMessage(0);
    timer.call(now);
  }
  function wake() {
    if (!isPumping) port2.postMessage(0);
    isPumping = true;
  }
  function schedule(call, ms, every = 0) {
    timers.set(++ids, { call, at: now + Math.max(ms, 0.01), every });
    wake();
    return ids;
  }
  port1.onmessage = pump;
  window.setTimeout = (call, ms = 0) => schedule(call, ms);
  window.setInterval = (call, ms) => schedule(call, ms, ms);
  window.clearTimeout = (id) => timers.delete(id);
  window.requestAnimationFrame = (call) => schedule(call, FRAME_MS * (Math.floor(now / FRAME_MS + 1e-6) + 1) - now);
  performance.now = () => now;
  window.Date = class extends RealDate {
    constructor(...given) {
      super(...(given.length ? given : [Math.floor(offset + now)]));
    }

    static now() {
      return Math.floor(offset + now);
    }
  };
  Math.random = () => (person.seed = (person.seed * 48271) % 2147483647) / 2147483647;
  window.robot = {
    set(changes) {
      Object.assign(person, changes);
      if (changes.clock) offset = RealDate.parse(changes.clock) - now;
      keep();
      wake();
    },
  };

  const answers = new Map(); // the right ones, by the shapes of their stimulus
  let disc; // the scene of a simple reaction
  async function learn() {
    const read = (id) => {
      const bytes = Uint8Array.from(atob(document.getElementById(id).textContent), (sign) => sign.charCodeAt(0));
      return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
    };
    for (const { id } of document.querySelectorAll("[id^=packed-][id$=study]")) {
      const [study, { displays, book }] = [await read(id), await read(id.replace(/study$/, "portrait-touch"))];
      displays.forEach(({ scenes }, i) => {
        const scene = book.scenes[scenes.stimulus];
        answers.set(JSON.stringify(scene.shapes.map((at) => book.parts[at])), Object.keys(study.displays[i].right));
        if (study.displays[i].condition === "simple") disc = { ...scene, targets: scene.targets.map((at) => book.parts[at]) };
      });
    }
  }

  function tap(scene, target, ms) {
    schedule(() => {
      const stage = document.getElementById("stage");
      const { clientWidth: width, clientHeight: height } = stage;
      const scale = Math.min(width / scene.width, height / scene.height);
      const place = { clientX: width / 2 + (target.x - scene.width / 2) * scale, clientY: height / 2 + (target.y - scene.height / 2) * scale };
      const event = new PointerEvent("pointerdown", { pointerType: "touch", ...place });
      stage.dispatchEvent(Object.defineProperty(event, "timeStamp", { value: now }));
    }, ms);
  }

  function respond(scene) {
    const goOn = scene.targets.find((target) => target.answer === "continue");
    if (scene.name === "stimulus") {
      const [right, isSimple] = [answers.get(JSON.stringify(scene.shapes)), scene.targets.length === 1];
      const errs = !isSimple && Math.random() < person.errors;
      const ms = (isSimple ? person.simpleMs : person.ms) * (0.85 - 0.15 * Math.log(Math.random()));
      tap(scene, scene.targets.find((target) => right.includes(target.answer) !== errs), ms);
      if (person.trialsLeft) person.trialsLeft--;
    } else if (goOn) {
      if (scene.name === person.stopsAt) person.trialsLeft = 0;
      tap(scene, goOn, 300);
    } else if (scene.name === "before" && person.tapsEarly > 0) {
      person.tapsEarly--;
      tap(disc, disc.targets[0], 100);
    }
    window.robot.isWaiting = person.trialsLeft === 0;
  }

  addEventListener("DOMContentLoaded", async () => {
    const stage = document.getElementById("stage");
    new MutationObserver(() => respond(stage.scene)).observe(stage, { attributeFilter: ["data-scene"] });
    await learn();
    pump();
  });
})();
