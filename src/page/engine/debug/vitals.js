// The page's own measurements, for `profile`.

/**
 * @param {unknown} _call
 * @param {{ lastMs: number }} args How long the profile ran.
 */
export function readVitals(_call, { lastMs }) {
  const since = performance.now() - lastMs;
  const longTasks = buffered('longtask').filter(task => task.startTime + task.duration >= since);
  return {
    longTasksMs: longTasks.map(task => task.duration),
    lcpMs: buffered('largest-contentful-paint').at(-1)?.startTime,
    cls: worstShiftBurst(/** @type {any[]} */ (buffered('layout-shift'))),
  };
}

/** @param {string} type */
function buffered(type) {
  const observer = new PerformanceObserver(() => {});
  observer.observe({ type, buffered: true });
  const entries = observer.takeRecords();
  observer.disconnect();
  return entries;
}

/**
 * CLS is the largest sum of shifts that are under a second apart, within five seconds.
 * @param {{ startTime: number, value: number, hadRecentInput: boolean }[]} shifts
 */
function worstShiftBurst(shifts) {
  let worst = 0;
  let burst = { first: -Infinity, last: -Infinity, sum: 0 };
  for (const { startTime, value } of shifts.filter(shift => !shift.hadRecentInput)) {
    const goesOn = startTime - burst.last < 1000 && startTime - burst.first < 5000;
    if (!goesOn) burst = { first: startTime, last: startTime, sum: 0 };
    burst.last = startTime;
    burst.sum += value;
    worst = Math.max(worst, burst.sum);
  }
  return worst;
}
