// The kinds of request that a page's scripts make, as opposed to the files that it loads.

/** These stay open, and are made again when they drop. */
export const CONNECTION_TYPES = ['websocket', 'eventsource'];
export const CALL_TYPES = ['fetch', 'xhr', ...CONNECTION_TYPES];
