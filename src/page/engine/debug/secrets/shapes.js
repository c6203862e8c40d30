// Finds credentials that are known by their own look.

/** @typedef {import('./escapes.js').Span} Span */

/** In each, the one group is the secret, and it ends the match. */
const SHAPES = [
  /\b[Bb](?:earer|EARER)[ +](?![Aa]uth(?:enti|ori))([\w.~+/=-]{12,})/,
  /\b[Bb]asic (?![A-Z]?[a-z/-]+(?![\w+/=-]))([\w+/=-]{12,})/,
  /(?<!nexpected )\b[Tt]oken (?=[a-zA-Z_.-]{0,64}\d)([\w.~+/=-]{12,})/,
  /(?<![\w-])(eyJ[\w-]{8,}\.[\w-]+\.[\w-]*)/,
  // The keys of Google, Stripe, OpenAI and Anthropic, GitHub, and Slack.
  /(?<![\w-])((?:AIza|[sr]k_(?:live|test)_|sk-(?=[a-zA-Z_-]{0,64}\d)|gh[pousr]_|github_pat_|xox[abp]-)[\w-]{20,})/,
  // The password of an address, which a port before a query is not.
  /:\/\/[^\s/:@]{0,64}:(?!\d+[?#&,])([^\s/"]+)(?=@)/,
];
const ANY_SHAPE = new RegExp(SHAPES.map(shape => shape.source).join('|'), 'g');

/**
 * @param {string} text
 * @returns {Span[]}
 */
export function knownShapesIn(text) {
  if (text.search(ANY_SHAPE) < 0) return [];
  return Array.from(text.matchAll(ANY_SHAPE), match => {
    const end = match.index + match[0].length;
    return [end - match.slice(1).join('').length, end];
  });
}
