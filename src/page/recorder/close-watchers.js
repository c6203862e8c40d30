// The page's close watchers, by which component libraries hear of Escape. Only a real key reaches
// them, and there is no list of them but this one.

/** @type {WeakRef<EventTarget & { requestClose(): void }>[]} */
const watchers = [];

export function followCloseWatchers() {
  const Native = Reflect.get(window, 'CloseWatcher');
  if (!Native) return;
  const Followed = new Proxy(Native, {
    construct(original, args, derived) {
      const watcher = Reflect.construct(original, args, derived);
      watchers.push(new WeakRef(watcher));
      return watcher;
    },
  });
  Native.prototype.constructor = Followed;
  Reflect.set(window, 'CloseWatcher', Followed);
}

/** @returns {boolean} Whether a watcher was there to take the request. The newest is asked first. */
export function requestClose() {
  let taken = false;
  const take = () => (taken = true);
  while (watchers.length) {
    const watcher = watchers[watchers.length - 1].deref();
    // One that was closed or destroyed fires nothing.
    watcher?.addEventListener('cancel', take, { capture: true, once: true });
    watcher?.requestClose();
    if (taken) break;
    watchers.pop();
  }
  return taken;
}
