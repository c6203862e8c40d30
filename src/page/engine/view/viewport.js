// The viewport as the page measures it.

/**
 * @param {import('../call.js').Call} call
 * @param {{ afterFrame?: boolean } | null} args A frame lets the page's resize handlers run first.
 */
export async function viewport(call, args) {
  if (args?.afterFrame) await call.frame();
  // On a phone, a page that overflows widens `innerWidth`. The visual viewport keeps the screen's.
  const { width, height, scale } = /** @type {VisualViewport} */ (visualViewport);
  const isZoomed = scale !== 1;
  return {
    width: isZoomed ? Math.round(width * scale) : Math.min(innerWidth, layoutWidth()),
    height: isZoomed ? Math.round(height * scale) : innerHeight,
    dpr: Math.round(devicePixelRatio * 1000) / 1000,
    touch: navigator.maxTouchPoints > 0,
    dark: matchMedia('(prefers-color-scheme: dark)').matches,
  };
}

/** @returns {number} The width that media queries see. */
function layoutWidth() {
  const exact = matchMedia(`(width: ${innerWidth}px)`).matches;
  return exact ? innerWidth : document.documentElement.clientWidth;
}
