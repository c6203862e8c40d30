// Keeps one bridge running for this window.

const { Bridge } = require('./bridge');

/** The pause before each restart in a row. The first is none: a command is probably waiting. */
const BACKOFF_MS = [0, 50, 100, 250, 500, 1000, 2000, 5000, 10_000];
/** Heartbeats after which a bridge's end no longer counts as one of a row. */
const STEADY_AGE = 5;

class Supervisor {
  /** @type {Bridge | undefined} */
  bridge;
  /** Why there is no bridge. */
  trouble = 'it is starting';
  #failures = 0;
  /** Each start or stop supersedes those still under way. */
  #generation = 0;
  /** @type {Promise<unknown>} */
  #stopped = Promise.resolve();
  /** @type {NodeJS.Timeout | undefined} */
  #retry;
  #binary;
  #hello;
  #onChange;

  /**
   * @param {string} binary
   * @param {() => Promise<object>} hello Resolves only when the workbench answers.
   * @param {() => void} onChange
   */
  constructor(binary, hello, onChange) {
    this.#binary = binary;
    this.#hello = hello;
    this.#onChange = onChange;
  }

  /** @param {string} [reason] Shown until the next bridge is up. */
  restart(reason = 'it is starting') {
    this.stop(reason);
    this.#start();
  }

  /** @param {string} reason */
  stop(reason) {
    this.#generation++;
    clearTimeout(this.#retry);
    this.#stopped = this.bridge?.stop() ?? this.#stopped;
    this.bridge = undefined;
    this.trouble = reason;
    this.#onChange();
    return this.#stopped;
  }

  async #start() {
    const generation = this.#generation;
    const isSuperseded = () => generation !== this.#generation;
    let reason;
    try {
      const [hello] = await Promise.all([this.#hello(), this.#stopped]);
      if (isSuperseded()) return;
      const bridge = (this.bridge = new Bridge(this.#binary, hello, this.#onChange));
      reason = await bridge.ended;
      if (bridge.age >= STEADY_AGE) this.#failures = 0;
    } catch (cause) {
      reason = `${cause}`;
    }
    if (isSuperseded()) return;
    this.stop(reason);
    const pause = BACKOFF_MS[Math.min(this.#failures++, BACKOFF_MS.length - 1)];
    this.#retry = setTimeout(() => this.#start(), pause);
  }
}

module.exports = { Supervisor };
