// The browser's record of how the document loaded.

const entriesOfType = performance.getEntriesByType.bind(performance);

/** @returns {PerformanceNavigationTiming | undefined} */
export function loadTiming() {
  return /** @type {PerformanceNavigationTiming[]} */ (entriesOfType('navigation'))[0];
}
