// `select-text`: selecting a passage, as dragging the mouse over it would.

import { nextTask } from '../../call.js';
import { NotReady } from '../../errors.js';
import { describe } from '../../see/describe.js';
import { resolveTarget } from '../../see/targets.js';
import { coordinates } from '../aim/geometry.js';
import { aimAt } from '../aim/ready.js';
import { editingHost, isRichText, isTextControl } from '../elements.js';
import { deliver, dropFocus } from '../focus.js';
import { selectInControl, selectionAt } from '../selection.js';
import { controlOf, takeFocus } from './field.js';

/**
 * @param {import('../../call.js').Call} call
 * @param {ActionOf<'select_text'>} action
 * @returns {Promise<PreparedAction>}
 */
export async function prepareSelectText(call, { target, text }) {
  const named = resolveTarget(target, { prefer: 'field' });
  const element =
    isRichText(named) || search(named.textContent, text).length ? named : controlOf(named);
  const nodes = isTextControl(element) ? [] : textNodes(element);
  const content = isTextControl(element) ? element.value : nodes.map(node => node.data).join('');
  const matches = search(content, text);
  if (!matches.length) {
    const parts = [describe(element), ' does not hold the text ', { quote: text }];
    throw new NotReady('not_found', parts, 'read it with `get text`; letter case counts');
  }
  const point = await aimAt(call, element);
  const [start, end] = [matches[0].index, matches[0].index + matches[0][0].length];
  const perform = async () => {
    if (isTextControl(element)) {
      await takeFocus(element);
      selectInControl(element, start, end);
    } else {
      if (isRichText(element)) await takeFocus(editingHost(element));
      else dropFocus(element);
      selectionAt(element).setBaseAndExtent(
        ...locate(nodes, start, false),
        ...locate(nodes, end, true),
      );
    }
    // `selectionchange` comes in a task. Selection toolbars then wait for the button to come up.
    await nextTask();
    const release = { ...coordinates(element, point), pointerType: 'mouse', pointerId: 1 };
    for (const type of ['pointerup', 'mouseup']) await deliver(element, type, release);
    return matches.length > 1 ? [[`selected the first of ${matches.length} matches`]] : [];
  };
  return { target: element, perform };
}

/**
 * @param {string} content
 * @param {string} wanted
 * @returns {RegExpExecArray[]} However it is spaced; the end of a block may have no space at all.
 */
function search(content, wanted) {
  const words = wanted.trim().split(/\s+/);
  const pattern = words.map(word => word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('\\s*');
  return [...content.matchAll(new RegExp(pattern, 'g'))];
}

/**
 * @param {Element} element
 * @returns {Text[]} Those that are drawn.
 */
function textNodes(element) {
  const walker = element.ownerDocument.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(/** @type {Text} */ (walker.currentNode));
  return nodes.filter(node => node.parentElement?.checkVisibility({ visibilityProperty: true }));
}

/**
 * @param {Text[]} nodes
 * @param {number} offset Into their joined text.
 * @param {boolean} isEnd At the seam of two nodes, an end belongs to the first.
 * @returns {[Text, number]}
 */
function locate(nodes, offset, isEnd) {
  let at = 0;
  while (offset > nodes[at].length - (isEnd ? 0 : 1)) offset -= nodes[at++].length;
  return [nodes[at], offset];
}
