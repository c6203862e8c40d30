// One run of the bridge process, and the JSON lines on its stdio.

const { spawn } = require('node:child_process');
const { relay } = require('./relay');

/** How long a bridge gets to unregister and exit once its input has closed. */
const EXIT_GRACE_MS = 2000;
/** Heartbeats that a bridge may miss: more while it starts, since every window may start at once. */
const MISSED_WHILE_SERVING = 5;
const MISSED_WHILE_STARTING = 20;
const KEPT_STDERR = 400;

/**
 * @typedef {{ port: number, project: string }} Address
 * @typedef {{ type: 'call', id: number, question: import('./relay').Question }
 *   | { type: 'serving' } & Address
 *   | { type: 'pong' }} Message
 */

class Bridge {
  /** @type {Address | undefined} */
  address;
  /** Heartbeats since the start. */
  age = 0;
  #missed = 0;
  #child;
  #onServing;

  /**
   * @param {string} binary
   * @param {object} hello
   * @param {() => void} onServing
   */
  constructor(binary, hello, onServing) {
    this.#onServing = onServing;
    const child = (this.#child = spawn(binary, ['serve'], { windowsHide: true }));
    let stderr = '';
    child.stderr.on('data', text => (stderr = (stderr + text).slice(-KEPT_STDERR)));
    // A broken pipe means that the process has ended, which is reported below.
    child.stdin.on('error', () => {});
    /** @type {Promise<string>} Why it ended. */
    this.ended = new Promise(resolve => {
      child.on('error', error => resolve(error.message));
      child.on('close', (code, signal) => resolve(stderr.trim() || `it ended (${signal ?? code})`));
    });
    onLines(child.stdout, line => this.#receive(line).catch(() => this.kill()));
    this.#send({ type: 'hello', ...hello });
  }

  get pid() {
    return this.#child.pid;
  }

  /** Counts beats rather than time, so that a laptop's sleep does not look like a hang. */
  heartbeat() {
    this.age++;
    const limit = this.address ? MISSED_WHILE_SERVING : MISSED_WHILE_STARTING;
    if (++this.#missed > limit) this.kill();
    else if (this.address) this.#send({ type: 'ping' });
  }

  /** Tells the bridge that its window is closing in good order, so that it may be forgotten. */
  sayGoodbye() {
    this.#send({ type: 'goodbye' });
  }

  async stop() {
    this.#child.stdin.end();
    const timer = setTimeout(() => this.kill(), EXIT_GRACE_MS);
    await this.ended;
    clearTimeout(timer);
  }

  kill() {
    this.#child.kill('SIGKILL');
  }

  /** @param {string} line */
  async #receive(line) {
    /** @type {Message} */
    const message = JSON.parse(line);
    this.#missed = 0;
    if (message.type === 'serving') {
      this.address = message;
      this.#onServing();
    } else if (message.type === 'call') {
      const { id, question } = message;
      try {
        this.#send({ type: 'answer', id, result: await relay(question) });
      } catch (cause) {
        this.#send({
          type: 'failure',
          id,
          message: cause instanceof Error ? cause.message : `${cause}`,
        });
      }
    }
  }

  /** @param {object} message */
  #send(message) {
    if (this.#child.stdin.writable) this.#child.stdin.write(`${toJson(message)}\n`);
  }
}

/**
 * Node's `readline` also ends a line at U+2028 and U+2029, which JSON leaves as they are.
 * @param {import('node:stream').Readable} stream
 * @param {(line: string) => void} take
 */
function onLines(stream, take) {
  let begun = '';
  stream.setEncoding('utf8').on('data', (/** @type {string} */ text) => {
    const [first, ...others] = text.split('\n');
    const lines = [begun + first, ...others];
    begun = lines.pop() ?? '';
    lines.forEach(take);
  });
}

/**
 * A page's text can hold half of a surrogate pair, which the bridge's parser would refuse.
 * `JSON.stringify` writes those, and no others, as escapes.
 * @param {object} message
 */
function toJson(message) {
  const mend = (/** @type {string} */ escape) => (escape.length > 2 ? '\ufffd' : escape);
  return JSON.stringify(message).replace(/\\\\|\\ud[89a-f]../g, mend);
}

module.exports = { Bridge };
