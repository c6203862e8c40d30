// Which lines two lists have in common, in near-linear time.

/** Lines that repeat are only matched next to others, and gaps are searched only so deep. */
const MOST_ROUNDS = 4;

/**
 * A patience diff: lines that occur once on each side are anchors, and matches spread from them.
 * @param {string[]} before
 * @param {string[]} after
 * @returns {number[]} For each line of `after`, its position in `before` or -1. Positions ascend.
 */
export function align(before, after) {
  const origins = after.map(() => -1);

  /**
   * @param {number[]} range Start and end in `before`, then in `after`.
   * @param {number} round
   */
  const match = (range, round) => {
    let [from, to, start, end] = range;
    while (from < to && start < end && before[from] === after[start]) origins[start++] = from++;
    while (from < to && start < end && before[to - 1] === after[end - 1]) origins[--end] = --to;
    if (from === to || start === end || round === MOST_ROUNDS) return;
    // A line that is the last of its kind only since the ends were matched would mislead.
    const pairs = uniquePairs(
      positionsOf(before, range[0], range[1]),
      positionsOf(after, range[2], range[3]),
    );
    const anchors = longestAscending(pairs.filter(([, current]) => origins[current] < 0));
    if (!anchors.length) return;
    for (const [old, current] of anchors) {
      match([from, old, start, current], round + 1);
      origins[current] = old;
      [from, start] = [old + 1, current + 1];
    }
    match([from, to, start, end], round + 1);
  };
  match([0, before.length, 0, after.length], 0);
  return origins;
}

/**
 * @param {string[]} lines
 * @param {number} start
 * @param {number} end
 * @returns {Map<string, number>} Where each line is, or -1 if it repeats.
 */
function positionsOf(lines, start, end) {
  const positions = new Map();
  for (let at = start; at < end; at++) positions.set(lines[at], positions.has(lines[at]) ? -1 : at);
  return positions;
}

/**
 * @param {Map<string, number>} before
 * @param {Map<string, number>} after
 * @returns {[number, number][]} In the order of `after`.
 */
function uniquePairs(before, after) {
  /** @type {[number, number][]} */
  const pairs = [];
  for (const [line, current] of after) {
    const old = before.get(line) ?? -1;
    if (old >= 0 && current >= 0) pairs.push([old, current]);
  }
  return pairs;
}

/**
 * @param {[number, number][]} pairs
 * @returns {[number, number][]} The most of them whose first numbers ascend.
 */
function longestAscending(pairs) {
  /** @type {number[]} For each length, the run of that length that ends lowest. */
  const ends = [];
  const previous = pairs.map(([old], index) => {
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (pairs[ends[middle]][0] < old) low = middle + 1;
      else high = middle;
    }
    ends[low] = index;
    return ends[low - 1] ?? -1;
  });
  const run = [];
  for (let index = ends.at(-1) ?? -1; index >= 0; index = previous[index]) run.push(pairs[index]);
  return run.reverse();
}
