// Paints scenes into an element. A scene is drawn out of sight, so that showing it costs nothing.

import { fitting } from "./scene.js";

const FONT = "strooplab";
const SYNC_PATCH_PX = 60;
const photos = new Map();

/** Shows those children of the element whose `data-fault` is among the faults. */
export function showFaults(element, faults) {
  for (const note of element.children) note.hidden = !faults.includes(note.dataset.fault);
}

/**
 * Resolves once the scenes' font has arrived. A canvas would paint another in its place.
 * `source(name)` gives a face's address or its bytes.
 */
export function fontsReady(source = (name) => `url(/web/${name}.font)`) {
  const faces = { regular: "400", bold: "700" };
  return Promise.all(
    Object.entries(faces).map(async ([name, weight]) => {
      document.fonts.add(await new FontFace(FONT, await source(name), { weight }).load());
    }),
  );
}

export class Painter {
  /** `element` needs the class `stage` of stage.css. */
  constructor(element, { syncPatch = false } = {}) {
    this.element = element;
    this.syncPatch = syncPatch;
    [this.front, this.back] = [0, 1].map(() => {
      const canvas = element.appendChild(document.createElement("canvas"));
      return { canvas, scene: null, view: null };
    });
    this.words = element.appendChild(document.createElement("p"));
    this.words.setAttribute("aria-live", "polite");
    new ResizeObserver(() => {
      for (const sheet of [this.front, this.back]) if (sheet.scene) this.paint(sheet);
    }).observe(element);
  }

  /** The scene on show. */
  get scene() {
    return this.front.scene;
  }

  /** Resolves once the scene's pictures can be painted. */
  async load(scene) {
    for (const { source } of scene.shapes) {
      if (!source || photos.has(source)) continue;
      const image = Object.assign(new Image(), { src: source });
      await image.decode();
      photos.set(source, image);
    }
  }

  draw(scene) {
    this.back.scene = scene;
    this.paint(this.back);
  }

  flip() {
    [this.front, this.back] = [this.back, this.front];
    this.front.canvas.className = "front";
    this.back.canvas.className = "";
    this.element.dataset.scene = this.scene.name;
    this.element.scene = this.scene; // for a script that drives the page, in any browser
  }

  get described() {
    return this.words.textContent !== "";
  }

  /** Gives screen readers the scene's text. It costs a layout, so trials go without. */
  describe(scene) {
    const lines = scene?.shapes.filter((shape) => shape.kind === "text") ?? [];
    this.words.textContent = lines.map((line) => line.text).join(" ");
  }

  /** A pointer event's place in the units of the scene on show. */
  unit({ clientX, clientY }) {
    const { scale, left, top } = this.front.view;
    const box = this.element.getBoundingClientRect();
    return { x: (clientX - box.left - left) / scale, y: (clientY - box.top - top) / scale };
  }

  paint(sheet) {
    const { canvas, scene } = sheet;
    const { clientWidth: width, clientHeight: height } = this.element;
    // Above two pixels a point, nobody sees a difference and old phones drop frames.
    const density = Math.min(devicePixelRatio, 2);
    const size = [width, height].map((side) => Math.max(Math.round(side * density), 1));
    if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
    const view = (sheet.view = fitting(scene, width, height));
    const pen = canvas.getContext("2d", { alpha: false });
    pen.setTransform(1, 0, 0, 1, 0, 0);
    pen.fillStyle = scene.background;
    pen.fillRect(0, 0, ...size);
    pen.lineCap = pen.lineJoin = "round";
    pen.textAlign = "center";
    const scale = view.scale * density;
    for (const shape of scene.shapes) {
      const [x, y] = [view.left * density + shape.x * scale, view.top * density + shape.y * scale];
      pen.setTransform(scale, 0, 0, scale, x, y);
      PAINT[shape.kind](pen, shape);
    }
    if (this.syncPatch) {
      pen.setTransform(density, 0, 0, density, 0, 0);
      pen.fillStyle = scene.name === "stimulus" ? "#ffffff" : "#000000";
      pen.fillRect(0, 0, SYNC_PATCH_PX, SYNC_PATCH_PX);
    }
  }
}

const PAINT = {
  box(pen, box) {
    const inset = box.stroke ? box.stroke_width / 2 : 0;
    const [x, y] = [box.width / 2 - inset, box.height / 2 - inset];
    const radius = Math.max(Math.min(box.radius - inset, x, y), 0);
    // roundRect is missing from phones older than 2022.
    pen.beginPath();
    pen.moveTo(0, -y);
    pen.arcTo(x, -y, x, y, radius);
    pen.arcTo(x, y, -x, y, radius);
    pen.arcTo(-x, y, -x, -y, radius);
    pen.arcTo(-x, -y, x, -y, radius);
    pen.closePath();
    finish(pen, box);
  },

  lines(pen, lines) {
    for (const path of lines.paths) {
      pen.beginPath();
      pen.moveTo(...path[0]);
      for (const point of path) pen.lineTo(...point);
      if (lines.fill) pen.closePath();
      finish(pen, lines);
    }
  },

  photo(pen, { source, width, height }) {
    pen.drawImage(photos.get(source), -width / 2, -height / 2, width, height);
  },

  text(pen, text) {
    pen.font = `${text.bold ? 700 : 400} ${text.size}px ${FONT}`;
    if (text.stroke) {
      pen.strokeStyle = text.stroke;
      pen.lineWidth = 2 * text.stroke_width;
      pen.strokeText(text.text, 0, 0);
    }
    pen.fillStyle = text.fill;
    pen.fillText(text.text, 0, 0);
  },
};

function finish(pen, { fill, stroke, stroke_width }) {
  if (fill) {
    pen.fillStyle = fill;
    pen.fill();
  }
  if (stroke && stroke_width) {
    pen.strokeStyle = stroke;
    pen.lineWidth = stroke_width;
    pen.stroke();
  }
}
