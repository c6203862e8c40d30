// The browser's own functions, and the one way in which the recorder wraps them.

export const now = performance.now.bind(performance);
export const startTimer = setTimeout.bind(window);
export const unrecordedFetch = fetch.bind(window);
export const stopTimer = clearTimeout.bind(window);

/** At document start there is no content yet, so no script of the page can have run. */
export const arrival = { late: Boolean(document.documentElement?.firstChild), time: now() };

/**
 * Replaces a method by a proxy, which keeps its name, length and native look. Some methods exist
 * only in secure contexts or recent browsers.
 * @param {any} owner
 * @param {string} name
 * @param {(original: Function, self: any, args: any[]) => unknown} apply
 */
export function wrap(owner, name, apply) {
  if (typeof owner?.[name] === 'function') owner[name] = new Proxy(owner[name], { apply });
}

export const { apply } = Reflect;

/**
 * @param {unknown} address
 * @returns {string}
 */
export function absoluteUrl(address) {
  return URL.parse(String(address), document.baseURI)?.href ?? String(address);
}

/**
 * A copy of the start of `text`. A plain slice would keep the whole string alive.
 * @param {string} text
 * @param {number} length
 * @returns {string}
 */
export function startOf(text, length) {
  return text.length <= length ? text : ` ${text.slice(0, length)}`.slice(1);
}

/**
 * @param {string} text
 * @param {number} length
 * @returns {string} With an ellipsis if it is cut, by which masking knows the start of a secret.
 */
export function shortened(text, length) {
  return text.length <= length ? text : `${startOf(text, length)}…`;
}
