// The error overlays of development servers. They tell of errors that came before we listened.

const WEBPACK = 'webpack-dev-server-client-overlay';
const REACT_REFRESH = 'react-refresh-overlay';
const LONGEST_ERROR = 2000;

/** @param {Element} element */
export function isOverlay(element) {
  return (
    /^(?:vite-error-overlay|nextjs-portal)$/.test(element.localName) ||
    [WEBPACK, REACT_REFRESH].includes(element.id)
  );
}

/** @returns {BuildError | null} */
export function overlayError() {
  const vite = document.querySelector('vite-error-overlay')?.shadowRoot;
  if (vite) {
    const [, file, line] = /^(.+?)(?::(\d+):\d+)?$/.exec(textOf(vite, '.file')) ?? [];
    return { message: textOf(vite, '.message-body'), file, line: Number(line) || undefined };
  }
  // Next.js shows a terminal for build errors only. Its runtime errors reach the console.
  const next = document.querySelector('nextjs-portal')?.shadowRoot;
  const webpack = /** @type {HTMLIFrameElement | null} */ (document.getElementById(WEBPACK));
  // That of webpack also lists warnings and runtime errors.
  const problems = textOf(webpack?.contentDocument, 'body');
  const message = textOf(next, '[data-nextjs-terminal]') || /^ERROR in ([^]*)/m.exec(problems)?.[1];
  return message ? { message } : null;
}

/**
 * @param {ParentNode | null | undefined} root
 * @param {string} selector
 */
function textOf(root, selector) {
  const element = /** @type {HTMLElement | null | undefined} */ (root?.querySelector(selector));
  return element?.innerText.trim().slice(0, LONGEST_ERROR) ?? '';
}
