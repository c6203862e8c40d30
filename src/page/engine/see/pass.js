// Caches that last for one synchronous look at the page, during which the page cannot change.

/** @type {Map<unknown, Map<unknown, unknown>> | null} */
let caches = null;

/**
 * @template Result
 * @param {() => Result} look Must neither wait nor change the page.
 * @returns {Result}
 */
export function inOnePass(look) {
  if (caches) return look();
  caches = new Map();
  try {
    return look();
  } finally {
    caches = null;
  }
}

/**
 * @template Key, Value
 * @param {(key: Key) => Value} compute
 * @returns {(key: Key) => Value} `compute`, remembering its answers until the pass ends.
 */
export function oncePerPass(compute) {
  return key => {
    if (!caches) return compute(key);
    let cache = caches.get(compute);
    if (!cache) caches.set(compute, (cache = new Map()));
    let value = /** @type {Value} */ (cache.get(key));
    if (value === undefined) cache.set(key, (value = compute(key)));
    return value;
  };
}
