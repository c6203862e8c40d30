// HTML drag and drop, which Chromium starts only for a real mouse.

import { nextTask } from '../../call.js';
import { flatClosest, isTag } from '../../dom.js';
import { coordinates, hitTest } from '../aim/geometry.js';
import { deliver } from '../focus.js';
import { useStandIn } from './stand-ins.js';

/**
 * @param {Element} element
 * @returns {Element | null}
 */
export function draggableAround(element) {
  return flatClosest(element, link => /** @type {HTMLElement} */ (link).draggable === true);
}

export class NativeDrag {
  /** @type {Element | null} */
  #over = null;
  #accepted = false;
  #point;
  #source;
  #dataTransfer;
  #finish;

  /**
   * @param {Element | null} source Null for files that come from outside the page.
   * @param {Point} point
   * @param {DataTransfer} dataTransfer
   */
  constructor(source, point, dataTransfer) {
    this.#source = source;
    this.#point = point;
    this.#dataTransfer = dataTransfer;
    const near = source ?? hitTest(point)?.element ?? document.documentElement;
    this.#finish = useStandIn(near, 'dragEffects');
  }

  /**
   * @param {Element} source
   * @param {Point} point Where the button went down.
   * @returns {Promise<NativeDrag | null>} Null if the page does not let it start.
   */
  static async from(source, point) {
    const dataTransfer = new DataTransfer();
    const address = isTag(source, 'a') ? source.href : isTag(source, 'img') ? source.src : '';
    for (const type of address ? ['text/uri-list', 'text/plain'] : []) {
      dataTransfer.setData(type, address);
    }
    const drag = new NativeDrag(source, point, dataTransfer);
    if (await drag.#send(source, 'dragstart')) return drag;
    drag.#finish();
    return null;
  }

  /** @param {Point} point */
  async moveTo(point) {
    this.#point = point;
    if (this.#source) await this.#send(this.#source, 'drag');
    const [previous, target] = [this.#over, hitTest(point)?.element ?? null];
    this.#over = target;
    if (target !== previous) {
      if (target) await this.#send(target, 'dragenter', { relatedTarget: previous });
      if (previous) await this.#send(previous, 'dragleave', { relatedTarget: target });
    }
    this.#accepted = target !== null && !(await this.#send(target, 'dragover'));
    await nextTask();
  }

  /** @returns {Promise<boolean>} Whether anything took the drop. */
  async drop() {
    try {
      const type = this.#accepted ? 'drop' : 'dragleave';
      if (this.#over) await this.#send(this.#over, type, { buttons: 0 });
      // Left to itself, `dropEffect` reads "none", which tells the source that nothing took it.
      if (!this.#accepted) this.#finish();
      if (this.#source) await this.#send(this.#source, 'dragend', { buttons: 0 });
      return this.#accepted;
    } finally {
      this.#finish();
    }
  }

  /** @type {(target: Element, type: string, init?: object) => Promise<boolean>} */
  #send(target, type, init) {
    const place = coordinates(target, this.#point);
    return deliver(target, type, {
      ...place,
      buttons: 1,
      dataTransfer: this.#dataTransfer,
      ...init,
    });
  }
}
