/** In scope only while DevTools evaluates a script with its command-line API. */
declare function getEventListeners(
  target: EventTarget,
): Record<string, { listener: object }[] | undefined>;
