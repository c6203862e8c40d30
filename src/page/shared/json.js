// JSON that is right even in the page's own world, where old libraries give arrays a `toJSON`.

const { stringify } = JSON;

/**
 * @param {unknown} value
 * @returns {string}
 */
export function toJson(value) {
  const json = serialise(value);
  // Half of a surrogate pair is the only thing escaped like this, and the bridge cannot read one.
  if (!json.includes('\\ud')) return json;
  return json.replace(/\\(?:\\|ud[89a-f]..)/g, escape => (escape.length > 2 ? '\ufffd' : escape));
}

/** @param {unknown} value */
function serialise(value) {
  if (!('toJSON' in Array.prototype)) return stringify(value);
  return stringify(value, function (key, converted) {
    return Array.isArray(this[key]) ? this[key] : converted;
  });
}
