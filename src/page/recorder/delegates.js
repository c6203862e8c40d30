// Which descendants a listener serves: those that its code looks for, or that jQuery was given.

/** A negated test, as in `!event.target.closest('.menu')`, is about clicks anywhere else. */
const LOOKUP =
  /(!?)[\w$.?]*\.(closest|matches|classList\??\.contains)\((['"`])([^\n]{1,120}?)\3\)/g;
/** These match most of a page. */
const ANYTHING = /(^|, *)(div|span|p|section|\*|\[(id|class)\])(,|$)/;
const DATA_KEY = /\btarget\??\.dataset\??\.(\w+)/g;
/** Longer code is a framework's dispatcher, and names nothing of the page. */
const LONGEST_SOURCE = 8000;

const { toString } = Function.prototype;

/** @type {WeakMap<object, string[]>} */
const known = new WeakMap();

/**
 * @param {object} listener
 * @returns {string[]} Selectors, not all of them valid.
 */
export function selectorsIn(listener) {
  let selectors = known.get(listener);
  if (!selectors) {
    const source = typeof listener === 'function' ? toString.call(listener) : '';
    known.set(listener, (selectors = source.length > LONGEST_SOURCE ? [] : lookupsIn(source)));
  }
  return selectors;
}

/**
 * @param {any} target
 * @param {string[]} types
 * @returns {string[]} The selectors of `$(target).on(type, selector, …)`.
 */
export function jQuerySelectors(target, types) {
  return Object.keys(target)
    .filter(key => /^jQuery\d+$/.test(key))
    .flatMap(key => types.flatMap(type => target[key]?.events?.[type] ?? []))
    .flatMap(handler => handler.selector || []);
}

/** @param {string} source */
function lookupsIn(source) {
  const lookups = [...source.matchAll(LOOKUP)]
    .filter(([, negated, , , text]) => !negated && !ANYTHING.test(text))
    .map(([, , method, , text]) => (method.endsWith('contains') ? `.${text}` : text));
  const keys = [...source.matchAll(DATA_KEY)].map(
    ([, key]) => `[data-${key.replace(/[A-Z]/g, '-$&').toLowerCase()}]`,
  );
  return [...lookups, ...keys];
}
