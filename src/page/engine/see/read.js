// The `read` method: the page's text as blocks with their structure. The bridge writes the Markdown.

import { isTag } from '../dom.js';
import { addressOf, pageHeader } from './addresses.js';
import { inOnePass } from './pass.js';
import { CELL_ROLES, FIELD_ROLES, roleOf } from './roles.js';
import { checkedState, headingLevel, shownValue } from './states.js';
import { squeeze } from './strings.js';
import { resolveScope } from './targets.js';
import { visibleText } from './text.js';
import { Walk, flowOf, isSetOff } from './walk.js';

/** @typedef {import('./walk.js').Box} Box */
/** @typedef {{ code?: true, strong?: true, emphasis?: true, struck?: true, url?: string }} Marks */
/** @typedef {Marks & { text: string, image?: true }} Span */

/**
 * Where a block stands.
 * @typedef {object} Place
 * @property {number} [lists] How many list items it is inside.
 * @property {number} [quotes]
 * @property {number} [heading] Its level.
 * @property {true} [aside] It is outside the main content.
 */

/**
 * One of `spans`, `code`, `cells` and `rule` is set. `marker` is set on the first block of a list
 * item: its number, or 0 for a bullet.
 * @typedef {Place & { marker?: number, spans?: Span[], code?: string, language?: string,
 *   cells?: Span[][], firstRow?: true, rule?: true }} Block
 */

/** @type {Map<string, Marks>} */
const MARKS = new Map(
  Object.entries(
    /** @type {const} */ ({
      code: { code: true },
      kbd: { code: true },
      samp: { code: true },
      b: { strong: true },
      strong: { strong: true },
      em: { emphasis: true },
      del: { struck: true },
      s: { struck: true },
    }),
  ),
);
const SURROUNDINGS = /^(navigation|banner|contentinfo|complementary|search)$/;

/**
 * @param {import('../call.js').Call} _call
 * @param {{ scope?: Target | null }} args
 */
export function read(_call, { scope }) {
  return inOnePass(() => {
    const root = resolveScope(scope);
    const mains = scope ? [] : [...document.querySelectorAll('main, [role=main]')];
    const reading = new Reading(
      mains.find(main => main.checkVisibility()),
      !scope,
    );
    if (root) reading.run(root).endBlock();
    return {
      ...pageHeader(),
      blocks: reading.blocks,
      partial: reading.partial,
    };
  });
}

class Reading extends Walk {
  /** @type {Block[]} */
  blocks = [];
  /** @type {Span[]} */
  #spans = [];
  /** @type {Marks} */
  #marks = {};
  /** @type {Marks | null} Those of the last span, while more text can join it. */
  #openMarks = null;
  /** @type {Place} */
  #place;
  /** @type {number | undefined} */
  #marker;
  /** The number of the next item of the open list, or 0 for bullets. */
  #nextNumber = 0;
  /** @type {Span[][] | null} The cells of the open row. */
  #cells = null;
  #isFirstRow = true;
  #main;
  #setsAside;

  /**
   * @param {Element | undefined} main
   * @param {boolean} setsAside Whether to tell the main content from its surroundings.
   */
  constructor(main, setsAside) {
    super();
    this.#main = main;
    this.#setsAside = setsAside;
    this.#place = { aside: main ? true : undefined };
  }

  /** @param {string} data */
  text(data) {
    const last = this.#spans.at(-1);
    if (last && this.#openMarks === this.#marks) last.text += data;
    else if (last || /\S/.test(data))
      this.#spans.push({ ...(this.#openMarks = this.#marks), text: data });
  }

  /** @param {Box} box */
  element(box) {
    const role = roleOf(box.element, box.tag);
    const flow = /^(heading|listitem|row)$/.test(role) || box.tag === 'pre' ? 'block' : flowOf(box);
    if (flow === 'block') this.endBlock();
    else if (flow === 'spaced' || isSetOff(box)) this.text(' ');
    const [marks, place] = [this.#marks, this.#place];
    this.#adjust(box, role);
    this.#content(box, role);
    if (flow === 'block') this.endBlock();
    [this.#marks, this.#place] = [marks, place];
    if (flow === 'spaced') this.text(' ');
  }

  /** Within a table row, which is one line, blocks are only spaced. */
  endBlock() {
    if (this.#cells) this.text(' ');
    else if (this.#spans.length) this.#addBlock({ spans: this.#spans.splice(0) });
  }

  /** @param {Block} block */
  #addBlock(block) {
    this.blocks.push({ ...this.#place, marker: this.#marker, ...block });
    this.#marker = undefined;
  }

  /**
   * @param {Box} box
   * @param {string} role
   */
  #adjust({ element, tag }, role) {
    const marks = role === 'link' ? { url: addressOf(element) } : MARKS.get(tag);
    if (marks) this.#marks = { ...this.#marks, ...marks };
    const place = this.#place;
    if (element === this.#main || role.endsWith('dialog'))
      this.#place = { ...place, aside: undefined };
    else if (role === 'heading') this.#place = { ...place, heading: headingLevel(element) };
    else if (role === 'blockquote') this.#place = { ...place, quotes: (place.quotes ?? 0) + 1 };
    else if (role === 'listitem') this.#place = { ...place, lists: (place.lists ?? 0) + 1 };
    else if (this.#setsAside && (this.#main ? role === 'navigation' : SURROUNDINGS.test(role))) {
      this.#place = { ...place, aside: true };
    }
  }

  /**
   * @param {Box} box
   * @param {string} role
   */
  #content(box, role) {
    const { element, tag } = box;
    if (role === 'list') return this.#list(box);
    if (role === 'listitem' && !this.#cells) return this.#listItem(box);
    if (role === 'row' && !this.#cells && !element.querySelector('table, h1, h2, h3, pre'))
      return this.#row(box);
    if (/^(table|grid|treegrid)$/.test(role)) this.#isFirstRow = true;
    if (tag === 'pre' && !this.#cells) return this.#code(element);
    if (box.visible && !box.faded) this.#ownText(box, role);
    this.children(box);
    if (this.#cells && CELL_ROLES.has(role)) {
      this.#cells.push(this.#spans.splice(0));
      const { colSpan = 1 } = /** @type {HTMLTableCellElement} */ (element);
      for (let more = 1; more < Math.min(colSpan, 50); more++) this.#cells.push([]);
    }
  }

  /**
   * @param {Box} box
   * @param {string} role
   */
  #ownText({ element, tag }, role) {
    if (tag === 'hr' && !this.#cells) this.#addBlock({ rule: true });
    else if (isTag(element, 'img') && element.alt.trim()) {
      this.#spans.push({ ...this.#marks, text: element.alt, image: true });
      this.#openMarks = null;
    } else if (tag !== 'input' && tag !== 'select' && tag !== 'textarea') return;
    else if (FIELD_ROLES.has(role)) this.text(shownValue(element, role));
    else if (role === 'button') this.text(visibleText(element));
    else if (role) this.text(checkedState(element) ? '☑' : '☐');
  }

  /** @param {Box} box */
  #list(box) {
    const outer = this.#nextNumber;
    this.#nextNumber = isTag(box.element, 'ol') ? Math.max(1, box.element.start) : 0;
    this.children(box);
    this.#nextNumber = outer;
  }

  /** @param {Box} box */
  #listItem(box) {
    this.#marker = this.#nextNumber && this.#nextNumber++;
    this.children(box);
    this.endBlock();
    this.#marker = undefined;
  }

  /** @param {Box} box */
  #row(box) {
    const cells = /** @type {Span[][]} */ ([]);
    this.#cells = cells;
    this.children(box);
    this.#cells = null;
    if (!cells.some(cell => cell.length)) return;
    this.#addBlock({ cells, firstRow: this.#isFirstRow || undefined });
    this.#isFirstRow = false;
  }

  /** @param {Element} element */
  #code(element) {
    const classes = [element, element.firstElementChild].map(
      each => each?.getAttribute('class') ?? '',
    );
    const language = /\blang(?:uage)?-([\w+#-]+)/.exec(classes.join(' '))?.[1];
    const code = visibleText(element);
    if (squeeze(code)) this.#addBlock({ code, language });
  }
}
