// Where an action sends the page: to another document, another route, a new tab or a download.

import { isElement } from '../dom.js';

/** @typedef {import('./wording.js').Wait} Wait */

/** For how long a router that took over a link may load its next view in silence. */
const ROUTER_MS = 1000;
/** A refresh that is further off leaves the page to be read first. */
const LONGEST_REFRESH_S = 2;
/**
 * DevTools holds calls back while a navigation awaits its response. So when one gets through this
 * long after the start, the navigation has ended without a document: a download, or a 204.
 */
const STRANDED_MS = 500;
/** Without DevTools there is no such sign. */
const STRANDED_BLIND_MS = 10_000;

export class Departures {
  /** @type {{ url: string, at: number } | null} The top document's navigation to another. */
  leaving = null;
  /** @type {string | undefined} The address of a navigation that brought no document. */
  stranded;
  #departure = Promise.withResolvers();
  /** @type {string[]} */
  downloads = [];
  /** @type {Map<Element, Document>} Frames that are navigating, with the document they leave. */
  #frames = new Map();
  /** @type {{ event: Event, url: string, target: string, from: string, at: number }[]} */
  #followed = [];
  #earlierRefresh = dueRefresh();

  /**
   * @param {Document[]} documents
   * @param {AbortSignal} signal
   */
  constructor(documents, signal) {
    for (const page of documents) {
      const view = page.defaultView;
      if (!view) continue;
      view.addEventListener('click', event => this.#onClick(event), { capture: true, signal });
      view.addEventListener('submit', event => this.#onSubmit(event), { capture: true, signal });
      this.#watchNavigation(view, signal);
    }
  }

  /**
   * @param {Window} view
   * @param {AbortSignal} signal
   */
  #watchNavigation(view, signal) {
    const frame = view === window ? null : view.frameElement;
    const navigation = /** @type {EventTarget} */ (Reflect.get(view, 'navigation'));
    let announced = false;
    /** @param {string} url */
    const leave = url => {
      if (frame) this.#frames.set(frame, view.document);
      else {
        this.leaving = { url, at: performance.now() };
        this.#departure.resolve(null);
        this.#departure = Promise.withResolvers();
      }
    };
    /** @param {any} event A `NavigateEvent`. */
    const onNavigate = ({ destination, downloadRequest }) => {
      announced = true;
      if (downloadRequest !== null) this.downloads.push(downloadRequest || destination.url);
      else if (!destination.sameDocument && /^(?:https?|about|blob):/.test(destination.url)) {
        leave(destination.url);
      }
    };
    // A router may cancel the navigation, or turn it into one within the document.
    const stay = () => {
      if (frame) this.#frames.delete(frame);
      else this.leaving = null;
    };
    navigation.addEventListener('navigate', onNavigate, { signal });
    navigation.addEventListener('navigateerror', stay, { signal });
    const onEntryChange = (/** @type {any} */ { navigationType }) => navigationType && stay();
    navigation.addEventListener('currententrychange', onEntryChange, { signal });
    // There is no `navigate` event on an opaque origin, or for a step back to another origin.
    view.addEventListener('beforeunload', () => !announced && leave(''), { signal });
  }

  /** @param {MouseEvent} event */
  #onClick(event) {
    const path = /** @type {Node[]} */ (event.composedPath());
    const link = /** @type {HTMLAnchorElement | undefined} */ (
      path.find(node => isElement(node) && node.matches('a[href], area[href]'))
    );
    if (!link || link.hasAttribute('download') || !/^https?:/.test(link.href)) return;
    const target = event.ctrlKey || event.metaKey ? '_blank' : link.getAttribute('target');
    this.#follow(event, link, link.href, target);
  }

  /** @param {SubmitEvent} event */
  #onSubmit(event) {
    const form = /** @type {HTMLFormElement} */ (event.target);
    /** @param {string} name */
    const read = name => event.submitter?.getAttribute(`form${name}`) ?? form.getAttribute(name);
    const url = URL.parse(read('action') ?? '', form.baseURI);
    if (url && read('target')) this.#follow(event, form, url.href, read('target'));
  }

  /**
   * @param {Event} event
   * @param {Element} element
   * @param {string} url
   * @param {string | null} target
   */
  #follow(event, element, url, target) {
    target ??= element.ownerDocument.querySelector('base[target]')?.getAttribute('target') ?? '';
    this.#followed.push({ event, url, target, from: location.href, at: performance.now() });
  }

  /**
   * The new document can take over in any later task, and with it goes an answer not yet given.
   * @param {() => Promise<unknown>} wait
   * @returns {Promise<unknown> | null} Ends with `wait`, or in the very task that starts a navigation.
   */
  unlessLeaving(wait) {
    return this.leaving ? null : Promise.race([wait(), this.#departure.promise]);
  }

  /**
   * Call this when a call from the bridge has got through.
   * @param {import('../call.js').Call} call
   * @param {number} actedAt
   */
  noticeStranding(call, actedAt) {
    const limit = call.abilities.devtools ? STRANDED_MS : STRANDED_BLIND_MS;
    if (!this.leaving || performance.now() - Math.max(this.leaving.at, actedAt) < limit) return;
    this.stranded = this.leaving.url;
    this.leaving = null;
  }

  /** @returns {string[]} The addresses of links and forms that asked for a new tab. */
  opened() {
    return this.#followed
      .filter(({ event, target }) => !event.defaultPrevented && isNewTab(target))
      .map(({ url }) => url);
  }

  /**
   * @param {boolean} hasReacted Whether the page has shown or requested anything since the action.
   * @returns {Wait[]}
   */
  waits(hasReacted) {
    /** @type {Wait[]} */
    const waits = [];
    for (const [frame, left] of this.#frames) {
      const shown = /** @type {HTMLIFrameElement} */ (frame).contentDocument;
      if (shown === left || (shown && shown.readyState !== 'complete'))
        waits.push({ what: 'a frame' });
    }
    const isRouting = this.#followed.some(({ event, url, from, at }) => {
      const isElsewhere = url.startsWith(`${location.origin}/`) && url.replace(/#$/, '') !== from;
      const isWaiting = location.href === from && performance.now() - at < ROUTER_MS;
      return event.defaultPrevented && isElsewhere && isWaiting;
    });
    if (isRouting && !hasReacted) waits.push({ what: "the page's router" });
    const refresh = dueRefresh();
    if (refresh && refresh !== this.#earlierRefresh) waits.push({ what: 'a refresh' });
    return waits;
  }
}

/** @returns {Element | null} The page's `<meta>` refresh, if it is soon enough to wait for. */
export function dueRefresh() {
  const tag = document.head?.querySelector('meta[http-equiv=refresh i]');
  return tag && parseFloat(tag.getAttribute('content') ?? '') <= LONGEST_REFRESH_S ? tag : null;
}

/** @param {string} target */
function isNewTab(target) {
  if (/^(?:|_self|_top|_parent)$/i.test(target) || target === window.name) return false;
  return !document.querySelector(`:is(iframe, frame)[name="${CSS.escape(target)}"]`);
}
