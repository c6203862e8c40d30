// `upload`: handing files to an input or a drop zone, as a script of the page could.

import { PageError } from '../../errors.js';
import { describe } from '../../see/describe.js';
import { resolveTarget } from '../../see/targets.js';
import { hitTest } from '../aim/geometry.js';
import { aimAtEnabled, requireEnabled, requireNotInert } from '../aim/ready.js';
import { closest, isInput, within } from '../elements.js';
import { fireValueChange } from '../events.js';
import { NativeDrag } from '../mouse/native-drag.js';
import { useStandIn } from '../mouse/stand-ins.js';
import { rejected } from './field.js';
import { catchFileChooser } from './file-chooser.js';
import { clickAt } from './point.js';

/** @typedef {import('../../call.js').Call} Call */

/**
 * @param {Call} call
 * @param {ActionOf<'upload'>} action
 * @returns {Promise<PreparedAction>}
 */
export async function prepareUpload(call, { target, files }) {
  const element = resolveTarget(target, { prefer: 'any' });
  const input = fileInputOf(element);
  if (input) {
    requireEnabled(input);
    requireNotInert(input);
    requireAccepted(input, files);
    return { target: input, perform: async () => give(input, files) };
  }
  const point = await aimAtEnabled(call, element);
  const drop = async () => {
    // The top recorder serves frames that have none, but cannot see those in shadow roots.
    const frames = [hitTest(point)?.element ?? element, document.documentElement];
    const restorers = frames.map(near => useStandIn(near, 'droppedFiles'));
    try {
      const drag = new NativeDrag(null, point, transferOf(files));
      await drag.moveTo(point);
      return await drag.drop();
    } finally {
      for (const restore of restorers.reverse()) restore();
    }
  };
  const choose = async () => {
    const chooser = await catchFileChooser(element, async () => {
      await clickAt(call, element, point);
      await call.frame();
    });
    if (!chooser) return false;
    requireAccepted(chooser, files);
    give(chooser, files);
    return true;
  };
  // Many pages accept a drop anywhere, only to keep the browser from opening the file.
  const ways = closest(element, 'button,a,[role=button]') ? [choose, drop] : [drop, choose];
  const perform = async () => {
    for (const way of ways) if (await way()) return way === drop ? [['dropped on it']] : [];
    throw rejected(
      element,
      'took no dropped file, and asked for none when clicked',
      'name the file input itself, even if it is hidden: `input[type=file]`',
    );
  };
  return { target: element, perform };
}

/**
 * @param {Element} element
 * @returns {HTMLInputElement | undefined} Itself, the one that it labels, or the one inside it.
 */
function fileInputOf(element) {
  const inside = within(element, 'input[type=file i]');
  const candidates = [element, element.closest('label')?.control, inside.length === 1 && inside[0]];
  return /** @type {HTMLInputElement | undefined} */ (
    candidates.find(each => each && isInput(each, 'file'))
  );
}

/**
 * The file dialog would not have offered anything else.
 * @param {HTMLInputElement} input
 * @param {UploadedFile[]} files
 */
function requireAccepted(input, files) {
  if (files.length > 1 && !input.multiple) throw rejected(input, 'takes one file', 'give only one');
  const kinds = input.accept.toLowerCase().match(/[^,\s]+/g) ?? [];
  /** @type {(file: UploadedFile, kind: string) => boolean} */
  const fits = ({ name, mime }, kind) =>
    kind.startsWith('.')
      ? name.toLowerCase().endsWith(kind)
      : !mime || kind === '*/*' || kind === mime || kind === mime.replace(/\/.*/, '/*');
  const misfit = kinds.length && files.find(file => !kinds.some(kind => fits(file, kind)));
  if (!misfit) return;
  throw new PageError(
    'rejected',
    [describe(input), ' accepts ', { quote: input.accept }, ', not ', { quote: misfit.name }],
    'give a file of such a type',
  );
}

/**
 * @param {HTMLInputElement} input
 * @param {UploadedFile[]} files
 * @returns {Notes}
 */
function give(input, files) {
  input.files = transferOf(files).files;
  fireValueChange(input);
  return [];
}

/** @param {UploadedFile[]} files */
function transferOf(files) {
  const transfer = new DataTransfer();
  for (const { name, mime, base64 } of files) {
    const binary = atob(base64);
    const bytes = new Uint8Array(binary.length);
    for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
    transfer.items.add(new File([bytes], name, { type: mime }));
  }
  return transfer;
}
