// Sent as it stands with every call, so it is not a module.
(function (/** @type {string} */ message) {
  return /** @type {any} */ (globalThis)[Symbol.for('cursor-browser')]?.enter(message) ?? 'absent';
})
