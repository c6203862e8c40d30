// Finds values whose name suggests a secret. To stay linear in the length of the text, a pattern
// is bounded, or ends where the next name could begin, or has its match skipped.

/** @typedef {import('./escapes.js').Span} Span */

const SECRET_NAME =
  /pass(?:word|wd|phrase|code)|(?<![a-z])(?:pass|pwd|pin|otp|cvv|cvc|jwt|sig|sid|auth)$|secret(?!ar)|token(?!s(?!tr|$)|i[sz]|_?(?:type|count))|authorization|cookie|credential|signature|(?:api|access|private|subscription|(?:en|de)cryption|signing|master|licen[sc]e|auth|aes|hmac|ssh|stripe)[-_]?key|sess(?:ion[-_]?(?:id|key)?|id)$|card[-_]?number|[cx]srf/i;
/** All in such an object is secret, whereas a `session` or a `passwordPolicy` has much else. */
const HOLDER_NAME =
  /(?:pass(?:word|wd|phrase|code)|secret|token|credential|authorization|cookie|key|jwt)s?$/i;
/** What in such an object only describes the secret. */
const DESCRIPTION_NAME = /(?:type|message|msg|errors?|scopes?)$|expir|^(?:name|symbol|decimals)$/i;
/** A number under it is a count. */
const COUNT_NAME = /tokens$/i;
/** Most keys are no secret, so under such a name only a value that looks random is hidden. */
const KEY_NAME = /(?<!(?:sort|cache|query|row|idempotency|public|publishable|object)[-_]?)key$/i;

/** A name before `:` or `=`, in JSON, a form, a query, a logged object or prose. */
const NAME = /(?<![\w%.[\]-])([\w%.[\]-]{1,64})(["']?)(=| {1,8}= {1,8}|\s{0,8}:[\s+]{0,8})/g;
/** A name that is itself a value: in a list of fields, a tag or a part of a multipart body. */
const FIELD =
  /\b(?:name|key)["']?[:=] ?["']([\w.[\]-]{1,64})["'](?:,?\s{0,32}["']?(?:value|content)["']?[:=] ?(?=["'])|\r\n\r\n([^\r]*))/g;
/** As in a list of headers. Two plain words are a list of fields. */
const PAIR = /\[["']([\w.-]{1,64})["'], ?["']((?=[^\s"']{0,64}\d)[^\s"']{1,4096})(?=["']\])/g;
const HTML_FIELD = /<(?:input|meta)\s[^<>]{1,4096}/gi;
const XML_TAG =
  /<(\/?)(?:[\w-]{1,32}:)?([\w.-]{1,64})(?:\s[^<>]{0,300})?(?<!\/)>(<!\[CDATA\[[^]*?(?:\]\]>|$)|[^<]*(?=<\/)|[^<\s]*…$)?/g;

const QUOTED = /"((?:[^"\\]|\\.)*)"?|'([^']*)'?/y;
/** As in `"Your password:","next"`, where the quote opens nothing. */
const STRING_END = /"(?:,\s?"|[}\]])/y;
const FORM_VALUE = /(?:[^&\s"'#;\\<]|'(?=[\w%])|\\(?!["n]|u0026)|<(?!\/))+/y;
const STATUS = /: [1-5]\d\d\b/y;
const NUMBER = /\d+/y;
const WORD = /[^\s:,;&"'`\\<>()[\]{}]+/y;
const SCHEME = /(?:bearer|basic|token|api-?key|bot|jwt|negotiate|ntlm) +/iy;
const PARAMETERS = /(?:digest|oauth|aws4\S{0,32}) (?=\w{1,32}=).*/iy;
const COOKIES = /(?:(?:; ?)?[^\s=;:"]{1,64}=(?:"[^\s;"]*"|[^\s;"\\]*))+/y;
const RANDOM =
  /["']?(?![a-f\d]{24}\b)(?=[\w+/-]{0,32}?[a-z\d]{16})(?=[\w+/-]{0,64}\d)(?=[\w+/-]{0,64}[a-z])[\w+/%-]{16,512}(?![\w+/%.-])/iy;
const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/iy;
const OPENING = /(?:[A-Z]\w{0,32} )?[{[]/y;
const JSON_OPENING = /\[?[{[]["']/y;
const MEMBER = /("(?:[^"\\]|\\.)*"?|'[^']*'?|[\w.+/=-]+)(\s{0,8}:)?|[{}[\]]/g;

/** These say that a secret is missing, or how `fetch` treats cookies. */
const NO_SECRET = /^(?:true|false|null|undefined|include|same-origin|omit|)$/;
const SENTENCE =
  /^(?!Bearer |Basic |Token )\p{L}+ [\p{L}\d]|^(?:[Rr]equired|[Ii]nvalid|[Mm]issing|[Ee]xpired)\.?$/u;
const PLAIN_WORD = /^(?:\p{L}[\p{Ll}_-]*|[A-Z_]+|\w+(?:Error|Exception)|\P{L}+)[.!?…]?$/u;

/** @param {string} name */
export function isSecretName(name) {
  return SECRET_NAME.test(name);
}

/** @param {string} value */
export function couldBeSecret(value) {
  return !NO_SECRET.test(value);
}

/**
 * @param {string} text
 * @param {boolean} keepsSentences As in `"password": "is too short"`.
 * @returns {Span[]}
 */
export function namedSecretsIn(text, keepsSentences) {
  // Most texts are addresses, which every action masks.
  const inMarkup = /["'<]/.test(text) ? [fieldsIn, pairsIn, tagsIn, elementsIn] : [];
  const spans = [assignedIn, ...inMarkup].flatMap(search => [...search(text)]);
  return spans.filter(span => {
    const value = text.slice(...span);
    return couldBeSecret(value) && !(keepsSentences && SENTENCE.test(value));
  });
}

/**
 * @param {string} text
 * @returns {Generator<Span>}
 */
function* assignedIn(text) {
  let valueEnd = 0;
  let holderEnd = 0;
  for (const { 0: whole, 1: written, 2: quote, 3: sign, index } of text.matchAll(NAME)) {
    if (index < valueEnd) continue;
    // The end of a path, as in `POST /api/session: 500`.
    if (text[index - 1] === '/' && !quote && spanAt(STATUS, text, index + written.length)) continue;
    const name = written.replace(/(?:\]|%5D)$/, '');
    const start = index + whole.length;
    if (!isSecretName(name) && !(KEY_NAME.test(name) && looksLikeKey(text, start, sign))) continue;
    if (!quote && sign.length === 1 && spanAt(STRING_END, text, start)) continue;
    if (!sign.includes(' =') && spanAt(sign === '=' ? JSON_OPENING : OPENING, text, start)) {
      const isHolder = text[start] === '[' || HOLDER_NAME.test(name);
      if (isHolder && index >= holderEnd) holderEnd = yield* membersAt(text, start, name);
      continue;
    }
    const span = quotedAt(text, start) ?? unquotedAt(text, start, name, quote + sign);
    if (!span) continue;
    valueEnd = span[1];
    if (!isCount(name, text.slice(...span))) yield span;
  }
}

/** @type {(text: string, start: number, sign: string) => boolean} */
function looksLikeKey(text, start, sign) {
  // In data a UUID is the key of a row, and in an address that of an API.
  return Boolean(spanAt(RANDOM, text, start) ?? (sign === '=' && spanAt(UUID, text, start)));
}

/** @type {(name: string, value: string) => boolean} */
function isCount(name, value) {
  return COUNT_NAME.test(name) && /^[\d./]+$/.test(value);
}

/** @type {(text: string, start: number) => Span | undefined} Without its quotes. */
function quotedAt(text, start) {
  QUOTED.lastIndex = start;
  const match = QUOTED.exec(text);
  return match ? [start + 1, start + 1 + (match[1] ?? match[2]).length] : undefined;
}

/** @type {(text: string, start: number, name: string, sign: string) => Span | undefined} */
function unquotedAt(text, start, name, sign) {
  const header = headerValueAt(text, start, name);
  if (header) return header;
  if (sign.endsWith('=')) return spanAt(FORM_VALUE, text, start);
  if (/^["']\s*:/.test(sign)) return spanAt(NUMBER, text, start);
  // In prose and code, such as "Invalid token: expired", only what looks like a key is hidden.
  const span = spanAt(WORD, text, start);
  if (!span || text[span[1]] === '(') return undefined;
  const word = text.slice(...span);
  const isOdd = /password$/i.test(name) && sign.includes(':') && !PLAIN_WORD.test(word);
  return isOdd || /\d/.test(word) ? span : undefined;
}

/** @type {(text: string, start: number, name: string) => Span | undefined} */
function headerValueAt(text, start, name) {
  if (/cookies?$/i.test(name) && text[start - 1] !== '=') return spanAt(COOKIES, text, start);
  if (!/auth(?:orization)?$/i.test(name)) return undefined;
  const scheme = spanAt(SCHEME, text, start);
  return scheme ? spanAt(FORM_VALUE, text, scheme[1]) : spanAt(PARAMETERS, text, start);
}

/**
 * The values in an object or a list at any depth, so that its shape stays in view.
 * @param {string} text
 * @param {number} start
 * @param {string} name
 * @returns {Generator<Span, number>} Returns where it ends.
 */
function* membersAt(text, start, name) {
  let depth = 0;
  let key = '';
  MEMBER.lastIndex = start;
  for (let match; (match = MEMBER.exec(text));) {
    const { 0: whole, 1: value, 2: colon, index } = match;
    if (!value) {
      depth += '{['.includes(whole) ? 1 : -1;
      if (!depth) return index;
      if (whole === '}') key = '';
    } else if (colon) key = value.replace(/["']/g, '');
    else if (depth && !DESCRIPTION_NAME.test(key) && !isCount(name, value)) {
      const quoted = quotedAt(text, index);
      if (quoted || /\d/.test(value)) yield quoted ?? [index, index + value.length];
    }
  }
  return text.length;
}

/**
 * @param {string} text
 * @returns {Generator<Span>}
 */
function* fieldsIn(text) {
  for (const { 0: whole, 1: name, 2: part, index } of text.matchAll(FIELD)) {
    if (!isSecretName(name)) continue;
    const end = index + whole.length;
    const span = part === undefined ? quotedAt(text, end) : undefined;
    const found = span ?? /** @type {Span} */ ([end - part.length, end]);
    if (!isCount(name, text.slice(...found))) yield found;
  }
}

/**
 * @param {string} text
 * @returns {Generator<Span>}
 */
function* pairsIn(text) {
  for (const { 0: whole, 1: name, 2: value, index } of text.matchAll(PAIR)) {
    const end = index + whole.length;
    if (isSecretName(name) && !isCount(name, value)) yield [end - value.length, end];
  }
}

/**
 * The attributes of a field may come in any order.
 * @param {string} text
 * @returns {Generator<Span>}
 */
function* tagsIn(text) {
  for (const { 0: tag, index } of text.matchAll(HTML_FIELD)) {
    const names = [...tag.matchAll(/\s(?:name|id|type)=["']?([\w.[\]-]{1,64})/g)];
    const value = /\s(?:value|content)=(?=["'])/.exec(tag);
    if (!value || !names.some(([, name]) => isSecretName(name))) continue;
    const span = quotedAt(tag, value.index + value[0].length);
    if (span) yield [index + span[0], index + span[1]];
  }
}

/**
 * @param {string} text
 * @returns {Generator<Span>}
 */
function* elementsIn(text) {
  let holder = '';
  for (const { 0: whole, 1: slash, 2: name, 3: content, index } of text.matchAll(XML_TAG)) {
    if (slash) {
      if (name === holder) holder = '';
      continue;
    }
    const isSecret = isSecretName(name);
    if (isSecret && HOLDER_NAME.test(name)) holder ||= name;
    if (!content?.trim() || isCount(holder, content)) continue;
    const end = index + whole.length;
    if (isSecret || (holder && !DESCRIPTION_NAME.test(name))) yield [end - content.length, end];
  }
}

/** @type {(sticky: RegExp, text: string, start: number) => Span | undefined} */
function spanAt(sticky, text, start) {
  sticky.lastIndex = start;
  return sticky.test(text) ? [start, sticky.lastIndex] : undefined;
}
