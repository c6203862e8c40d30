// One Browser Tab: a Chromium page that behaves as Cursor's webview is known or assumed to.

import { once } from 'node:events';
import { setTimeout as pause } from 'node:timers/promises';
import { never } from '../wait.js';
import { Logs } from './logs.js';
import { preload } from './preload.js';

const LOAD_LIMIT_MS = 30_000;
const ISOLATED_WORLD = 'cursor-preload';
const GENERIC_ERROR =
  "Error invoking remote method 'GUEST_VIEW_MANAGER_CALL': Error: Script failed to execute, " +
  'this normally means an error was thrown. Check the renderer console for the error.';

export class Tab {
  locked = false;
  targetId;
  #window;
  #chromium;
  /** The workbench's own session. Callers get another, and so inherit nothing enabled here. */
  #session;
  #debugger;
  #isolatedContext;
  #loading = false;
  #parsing = false;

  constructor(window, { id, owner, headless = false }) {
    Object.assign(this, { id, owner, headless, behaviour: window.behaviour });
    this.#window = window;
    this.#chromium = window.cursor.chromium;
  }

  async create(context) {
    const target = { url: 'about:blank', background: true, ...context };
    this.targetId = (await this.#toBrowser('Target.createTarget', target)).targetId;
    const session = (this.#session = await this.#chromium.attach(this.targetId));
    this.logs = new Logs(session, this.behaviour);
    this.#listen(session);
    const inject = script =>
      session.send('Page.addScriptToEvaluateOnNewDocument', { runImmediately: true, ...script });
    await Promise.all([
      ...['Page', 'Runtime', 'Network'].map(domain => session.send(`${domain}.enable`)),
      inject({ source: `(${preload})()` }),
      inject({ source: '', worldName: ISOLATED_WORLD }),
    ]);
  }

  destroy() {
    return this.#toBrowser('Target.closeTarget');
  }

  async crash() {
    this.#session.send('Page.crash').catch(() => {});
    await once(this.#session, 'Inspector.targetCrashed');
  }

  async facts() {
    const { entries, currentIndex } = await this.#history();
    return entries[currentIndex];
  }

  /** A test's own look at the page, which the product knows nothing of. */
  async evaluate(expression) {
    const { result, exceptionDetails } = await this.#evaluate(expression);
    if (exceptionDetails) throw new Error(result.description);
    return result.value;
  }

  async devtools(method, params) {
    this.#debugger ??= this.#chromium.attach(this.targetId);
    return (await this.#debugger).send(method, params);
  }

  /** Loses all that callers set up through DevTools, as opening the inspector may. */
  async dropDevtoolsState() {
    const { id: sessionId } = await this.#debugger;
    this.#debugger = undefined;
    await this.#toBrowser('Target.detachFromTarget', { sessionId });
  }

  navigate(url) {
    const allowed = /^(https?|data|blob|about):/.test(url);
    return this.#load('Page.navigate', { url: allowed ? url : 'about:blank#blocked' });
  }

  async reload() {
    await this.#load('Page.reload', { ignoreCache: true });
    return true;
  }

  async go(step) {
    const { entries, currentIndex } = await this.#history();
    const entry = entries[currentIndex + step];
    if (entry) await this.#session.send('Page.navigateToHistoryEntry', { entryId: entry.id });
    return Boolean(entry);
  }

  async runInMainWorld(script) {
    const { scriptsUseEval, scriptWhileLoading, scriptErrors } = this.behaviour;
    if (this.#parsing && scriptWhileLoading === 'lost') return never();
    while (this.#loading && scriptWhileLoading === 'held') await once(this.#session, 'loaded');
    const expression = scriptsUseEval ? `eval(${JSON.stringify(script)})` : script;
    const { value, thrown } = await this.#run(() =>
      this.#evaluate(expression, { allowUnsafeEvalBlockedByCSP: false }),
    );
    if (!thrown || scriptErrors === 'silent') return value;
    throw new Error(scriptErrors === 'generic' ? GENERIC_ERROR : thrown);
  }

  async runIsolated(script) {
    if (this.#parsing && this.behaviour.scriptWhileLoading === 'lost') return never();
    const expression = `(function () { return eval(${JSON.stringify(script)}); })()`;
    const { value, thrown } = await this.#run(() => this.#evaluateIsolated(expression));
    if (thrown) throw new Error(thrown);
    return value;
  }

  async capture({ type = 'png', fullPage }) {
    const options = { format: type, quality: type === 'jpeg' ? 80 : undefined };
    if (fullPage && this.behaviour.capturesFullPage) {
      const { cssContentSize } = await this.#session.send('Page.getLayoutMetrics');
      Object.assign(options, {
        captureBeyondViewport: true,
        clip: { ...cssContentSize, scale: 1 },
      });
    }
    const { data } = await this.#session.send('Page.captureScreenshot', options);
    return `data:image/${type};base64,${data}`;
  }

  #listen(session) {
    const inMainFrame = (event, listener) =>
      session.on(event, ({ frameId }) => frameId === this.targetId && listener());
    inMainFrame('Page.frameStartedLoading', () => (this.#loading = true));
    inMainFrame('Page.frameStoppedLoading', () => {
      this.#loading = this.#parsing = false;
      session.emit('loaded');
    });
    session.on('Page.frameNavigated', ({ frame }) => (this.#parsing ||= !frame.parentId));
    session.on('Page.domContentEventFired', () => (this.#parsing = false));
    session.on('Runtime.executionContextCreated', ({ context }) => {
      if (context.name !== ISOLATED_WORLD || context.auxData.frameId !== this.targetId) return;
      this.#isolatedContext = context.uniqueId;
      session.emit('preloaded');
    });
    // Both of these fail only when the window is closing.
    session.on('Page.windowOpen', ({ url }) => {
      this.#window.openTab({ url, owner: this.owner }).catch(() => {});
    });
    // Any other native dialog, such as a frame's, waits for a person who never comes.
    session.on('Page.javascriptDialogOpening', ({ type }) => {
      if (type !== 'beforeunload') return;
      const accept = !this.behaviour.beforeUnloadStays;
      session.send('Page.handleJavaScriptDialog', { accept }).catch(() => {});
    });
  }

  #toBrowser(method, params = { targetId: this.targetId }) {
    return this.#chromium.browser.send(method, params);
  }

  /** Chromium refuses this for a moment while one document replaces another; Cursor does not. */
  async #history() {
    for (;;) {
      try {
        return await this.#session.send('Page.getNavigationHistory');
      } catch (error) {
        if (!error.message.includes('Not attached to an active page')) throw error;
        await pause(5);
      }
    }
  }

  async #load(method, params) {
    const limit = pause(LOAD_LIMIT_MS, 'ERR_TIMED_OUT', { ref: false });
    const loading = async () => {
      const loaded = once(this.#session, 'loaded');
      const { errorText, loaderId } = await this.#session.send(method, params);
      const loadsNothing = params.url && (!loaderId || errorText === 'net::ERR_ABORTED');
      if (loadsNothing) return this.behaviour.waitsWithoutLoad ? limit : undefined;
      await loaded;
      return errorText?.replace('net::', '');
    };
    const failure = await Promise.race([loading(), limit]);
    if (failure && this.behaviour.failedLoad === 'rejects') {
      throw new Error(`${failure} loading '${params.url}'`);
    }
  }

  #evaluate(expression, options) {
    const params = { expression, awaitPromise: true, returnByValue: true, ...options };
    return this.#session.send('Runtime.evaluate', params);
  }

  /** A script that misses one document is delivered to the next. */
  async #evaluateIsolated(expression) {
    for (;;) {
      const uniqueContextId = this.#isolatedContext;
      try {
        if (uniqueContextId) return await this.#evaluate(expression, { uniqueContextId });
      } catch (error) {
        if (!/uniqueContextId not found|Cannot find context/.test(error.message)) throw error;
      }
      if (uniqueContextId === this.#isolatedContext) await once(this.#session, 'preloaded');
    }
  }

  async #run(evaluate) {
    try {
      const { result, exceptionDetails } = await evaluate();
      if (!exceptionDetails) return { value: result.value };
      return { thrown: String(result.description ?? result.value).split('\n')[0] };
    } catch {
      const { interruptedScript } = this.behaviour;
      if (interruptedScript === 'rejects') throw new Error(GENERIC_ERROR);
      return interruptedScript === 'hangs' ? never() : {};
    }
  }
}
