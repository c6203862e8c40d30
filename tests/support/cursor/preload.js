// What Cursor's preload does to a page: dialogs that never block and answer yes by themselves.
// Popups that give their opener nothing back are the main process's doing, imitated here.

/** Runs in the main world at document start. */
export function preload() {
  window.open = new Proxy(window.open, {
    apply: (open, _, [url, name]) => open(url, name, 'noopener'),
  });
  if (window !== top) return;
  const config = { confirmResult: true, promptResult: null, dialogHistory: [] };
  const suppress = (type, message, result, defaultValue) => {
    message = String(message ?? '');
    config.dialogHistory.push({ type, message, result, defaultValue, timestamp: Date.now() });
    const answer = type === 'alert' ? '' : ` (returning ${result})`;
    console.log(`[CursorBrowser] Dialog suppressed: ${type} - ${message}${answer}`);
    return result;
  };
  Object.assign(window, {
    alert: message => suppress('alert', message),
    confirm: message => suppress('confirm', message, config.confirmResult),
    prompt: (message, value) =>
      suppress('prompt', message, config.promptResult ?? value ?? '', value),
    __cursorDialogConfig: config,
    __cursorSetDialogConfig: changes => void Object.assign(config, changes),
    __cursorGetDialogHistory: () => [...config.dialogHistory],
    __cursorClearDialogHistory: () => void (config.dialogHistory = []),
    __cursorDialogOverridesApplied: true,
  });
  console.log('[CursorBrowser] Native dialog overrides installed - dialogs are now non-blocking');
}
