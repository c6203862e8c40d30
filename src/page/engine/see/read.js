// The `read` method: the page's text as blocks with their structure. The bridge writes the Markdown.

import { isTag } from '../dom.js';
import { addressOf, pageHeader } from './addresses.js';
import { AS_ABOVE, Columns } from './columns.js';
import { inOnePass } from './pass.js';
import { spellingOf } from './raised.js';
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
 * item: its number, or 0 for a bullet. `zero` tells the number 0 from that.
 * @typedef {Place & { marker?: number, zero?: true, spans?: Span[], code?: string, language?: string,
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
  /** @type {number | null | undefined} Of the item whose first block is to come. Null for a bullet. */
  #number;
  /** @type {{ next: number, step: number } | null} Of the open list, unless it has bullets. */
  #counter = null;
  /** @type {import('./raised.js').Spelling | null} */
  #spelling = null;
  #columns = new Columns();
  #isInRow = false;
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
    if (this.#spelling) data = this.#spelling.spell(data);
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
    const spelling = spellingOf(box, this.#spans.at(-1)?.text ?? '');
    if (spelling) this.#raised(box, role, spelling);
    else this.#content(box, role);
    if (flow === 'block') this.endBlock();
    [this.#marks, this.#place] = [marks, place];
    if (flow === 'spaced') this.text(' ');
  }

  /** Within a table row, which is one line, blocks are only spaced. */
  endBlock() {
    if (this.#isInRow) this.text(' ');
    else if (this.#spans.length) this.#addBlock({ spans: this.#spans.splice(0) });
  }

  /** @param {Block} block */
  #addBlock(block) {
    const marker = this.#number === null ? 0 : this.#number;
    this.blocks.push({ ...this.#place, marker, zero: this.#number === 0 || undefined, ...block });
    this.#number = undefined;
  }

  /**
   * @param {Box} box
   * @param {string} role
   * @param {import('./raised.js').Spelling} spelling
   */
  #raised(box, role, spelling) {
    const outer = this.#spelling;
    this.text(spelling.open);
    this.#spelling = spelling;
    this.#content(box, role);
    this.#spelling = outer;
    this.text(spelling.close);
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
    if (role === 'listitem' && !this.#isInRow) return this.#listItem(box);
    if (role === 'row' && !this.#isInRow) return this.#row(box);
    if (/^(table|grid|treegrid)$/.test(role) && !this.#isInRow) return this.#table(box);
    if (tag === 'pre' && !this.#isInRow) return this.#code(element);
    if (box.visible && !box.faded) this.#ownText(box, role);
    this.children(box);
    if (!CELL_ROLES.has(role)) return;
    this.#columns.add(element, this.#isInRow ? this.#spans.splice(0) : AS_ABOVE);
  }

  /**
   * @param {Box} box
   * @param {string} role
   */
  #ownText({ element, tag }, role) {
    if (tag === 'hr' && !this.#isInRow) this.#addBlock({ rule: true });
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
    const outer = this.#counter;
    this.#counter = isTag(box.element, 'ol') ? counterOf(box.element) : null;
    this.children(box);
    this.#counter = outer;
  }

  /** @param {Box} box */
  #listItem(box) {
    const [{ element }, counter] = [box, this.#counter];
    if (counter && isTag(element, 'li') && hasNumber(element, 'value'))
      counter.next = element.value;
    this.#number = counter && counter.next;
    if (counter) counter.next += counter.step;
    this.children(box);
    this.endBlock();
    this.#number = undefined;
  }

  /** @param {Box} box */
  #table(box) {
    const outer = this.#columns;
    this.#columns = new Columns();
    this.#isFirstRow = true;
    this.children(box);
    this.#columns = outer;
  }

  /** @param {Box} box */
  #row(box) {
    this.#columns.beginRow(box.element);
    // Such a row lays out a page, and its cells are read as blocks.
    if (box.element.querySelector('table, h1, h2, h3, pre')) return this.children(box);
    this.#isInRow = true;
    this.children(box);
    this.#isInRow = false;
    const cells = this.#columns.endRow();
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

/** @param {HTMLOListElement} list */
function counterOf(list) {
  const step = list.reversed ? -1 : 1;
  if (!list.reversed || hasNumber(list, 'start')) return { next: list.start, step };
  const items = [...list.querySelectorAll('li')].filter(
    item => item.closest('ol, ul, menu') === list && item.checkVisibility(),
  );
  return { next: items.length, step };
}

/**
 * @param {Element} element
 * @param {string} attribute
 */
function hasNumber(element, attribute) {
  return !Number.isNaN(parseInt(element.getAttribute(attribute) ?? ''));
}
