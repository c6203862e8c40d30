// The document's own few facts.

import { query } from '../shared/channel.js';
import { DOCUMENT_ID } from '../shared/identity.js';

/** What the bridge needs to know of a document that it has just met. */
export function hello() {
  return {
    document: DOCUMENT_ID,
    now: performance.now(),
    url: location.href,
    // In the main world, `origin` may be a variable of the page's.
    origins: [window.origin, ...location.ancestorOrigins].filter(each => typeof each === 'string'),
    top: window === window.top,
    hidden: document.hidden,
    recorded: query(document, 'hello') !== undefined,
  };
}

export function state() {
  const isErrorPage = location.protocol === 'chrome-error:';
  return {
    document: DOCUMENT_ID,
    url: location.href,
    title: document.title,
    began: performance.timeOrigin,
    reloaded: Reflect.get(window, 'navigation')?.activation?.navigationType === 'reload',
    entry: Reflect.get(window, 'navigation')?.currentEntry?.id ?? null,
    // Chromium's own error page names the cause; Electron's is blank.
    errorCode: (isErrorPage && document.querySelector('.error-code')?.textContent?.trim()) || null,
  };
}
