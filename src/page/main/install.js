// Puts the engine where `enter.js` looks for it. A document restored from the back/forward cache,
// or one that outlived its bridge, keeps its engine and so its refs.

const KEY = Symbol.for('cursor-browser');

/**
 * @param {string} build
 * @param {() => { enter: (message: string) => unknown }} create
 */
export function install(build, create) {
  const present = Reflect.get(globalThis, KEY);
  if (present?.build === build) return present;
  const engine = { build, enter: create().enter };
  Object.defineProperty(globalThis, KEY, { value: engine, configurable: true });
  return engine;
}
