// The time left and the score, over the stage. They are no part of a scene, so they never delay one.

export class Scoreboard {
  /** `board` is a batch's: its `seconds` and `scored` say which of the two to show. */
  constructor(stage, board, total) {
    Object.assign(this, { stage, board, total, ends: Infinity });
    this.element = Object.assign(document.createElement("div"), { className: "scoreboard" });
    this.element.style.color = board.colour;
    [this.clock, this.score] = [0, 1].map(() => this.element.appendChild(document.createElement("span")));
  }

  /** Counts down and starts the clock, if there is one. */
  async start(scenes) {
    const { stage, board } = this;
    let due = 0;
    for (const scene of board.seconds ? scenes.countdown : []) due = (await stage.show(scene, due)) + board.count_ms;
    await stage.show(scenes.gap, due);
    if (board.seconds) this.ends = stage.now() + 1000 * board.seconds;
    stage.painter.element.append(this.element);
    this.add(0);
    if (board.seconds) this.tick();
  }

  tick() {
    const left = Math.max(this.ends - this.stage.now(), 0);
    this.clock.textContent = this.board.time_text.replace("#", Math.ceil(left / 1000));
    if (left) this.timer = setTimeout(() => this.tick(), left % 1000 || 1000);
  }

  add(points) {
    this.total += points;
    if (this.board.scored) this.score.textContent = this.board.score_text.replace("#", String(this.total).replace("-", "−"));
  }

  get isOver() {
    return this.stage.now() >= this.ends;
  }

  remove() {
    clearTimeout(this.timer);
    this.element.remove();
  }
}
