// The pupil's requests to the server, tried again for as long as the Wi-Fi or the server is away.

import { sleep } from "../web/clocks.js";

const PATIENCE_MS = 8000;
// With these statuses the server has refused the request itself, so a retry cannot help.
const FINAL = [400, 401, 409, 413, 422];
const REASONS = { 404: "gone", 410: "withdrawn", 423: "closed", 507: "unsaved" };

export class Refusal extends Error {
  constructor(status, text) {
    super(text);
    this.status = status;
  }
}

export class Link {
  /** `report` hears why requests fail: offline or a value of REASONS; and "" once they work. */
  constructor(base, token, report) {
    Object.assign(this, { base, token, report });
    /** What every request says besides its own query: the task that it is about, once known. */
    this.about = {};
  }

  /** One try. With a `body` it is a POST. */
  async once(path, { query = {}, body, patience = PATIENCE_MS } = {}) {
    const timeout = new AbortController();
    const timer = setTimeout(() => timeout.abort(), patience);
    try {
      const reply = await fetch(`${this.base}/${path}?${new URLSearchParams({ ...this.about, ...query })}`, {
        method: body ? "POST" : "GET",
        headers: { Authorization: `Bearer ${this.token}`, "Content-Type": "application/json" },
        body: body && JSON.stringify(body),
        signal: timeout.signal,
      });
      if (!reply.ok) throw new Refusal(reply.status, await reply.text());
      return await reply.json();
    } finally {
      clearTimeout(timer);
    }
  }

  /** As many tries as it takes. Throws a Refusal only for a status in FINAL. */
  async ask(path, options = {}) {
    for (let tries = 0; ; tries++) {
      try {
        // A crowded network is slow, not dead, so each try may take longer.
        const patience = PATIENCE_MS * Math.min(tries + 1, 4);
        const reply = await this.once(path, { ...options, patience });
        this.report("");
        return reply;
      } catch (error) {
        if (FINAL.includes(error.status)) throw error;
        if (error.status !== 429) this.report(REASONS[error.status] ?? "offline");
      }
      // The wait is random, so that a whole class does not retry in the same instant.
      await sleep(Math.min(200 * 2 ** tries, 2000) * (0.5 + Math.random()));
    }
  }
}
