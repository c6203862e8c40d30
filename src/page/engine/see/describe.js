// One element as one line, as snapshots and messages show it.

import { inOnePass } from './pass.js';
import { refOf } from './refs.js';
import { statesOf } from './states.js';
import { clip } from './strings.js';
import { sight } from './subjects.js';

/**
 * @param {Element} element
 * @returns {Line} With a ref, and without the value.
 */
export function describe(element) {
  return inOnePass(() => {
    const { role, name } = sight(element);
    const states = statesOf(element, role);
    return {
      role: role || element.localName.replace(/[^a-z\d-]/gi, ''),
      name: clip(name, 100) || undefined,
      states: states.length ? states : undefined,
      ref: refOf({ element, role, name }),
    };
  });
}
