// The `locate` method: what this document has of some targets, and which frames may have more.

import { allRoots, focusedElement } from '../dom.js';
import { issuedRef } from '../numbers.js';
import { describe } from '../see/describe.js';
import { inOnePass } from '../see/pass.js';
import { rankedMatches } from '../see/targets.js';
import { isShown } from '../see/visibility.js';
import { frameKey } from './keys.js';

const MOST_LISTED = 4;

/**
 * @param {import('../call.js').Call} _call
 * @param {{ targets: Target[], wantsField: boolean, describes: boolean }} args Describing a match
 *   renews its ref, so it is done only for an error that lists them.
 */
export function locate(_call, { targets, wantsField, describes }) {
  /** @param {Target} target */
  const findOf = target => {
    if (target.by === 'ref') return issuedRef(target.ref) ? { rank: 0, shown: true } : null;
    const { matches, rank } = rankedMatches(target, wantsField);
    const shown = matches.filter(isShown);
    const lines = describes ? shown.slice(0, MOST_LISTED).map(describe) : undefined;
    return matches.length ? { rank, shown: shown.length > 0, lines } : null;
  };
  return inOnePass(() => {
    const frames = allRoots(document)
      .flatMap(root => [...root.querySelectorAll('iframe, frame')])
      .filter(frame => frame.clientWidth > 1 && frame.clientHeight > 1 && isShown(frame));
    const focused = focusedElement();
    return {
      frames: frames.flatMap(frame => frameKey(frame) ?? []),
      focusedFrame: focused && frameKey(focused),
      finds: targets.map(findOf),
    };
  });
}
