// JSON that is right even in the page's own world, where old libraries give arrays a `toJSON`.

const { stringify } = JSON;

/**
 * @param {unknown} value
 * @returns {string}
 */
export function toJson(value) {
  if (!('toJSON' in Array.prototype)) return stringify(value);
  return stringify(value, function (key, converted) {
    return Array.isArray(this[key]) ? this[key] : converted;
  });
}
