// The workbench commands of one simulated window, with Cursor's arguments, results and refusals.

import { checkNavigation, checkPage, isDenied } from './policy.js';

const NOT_FOUND = 'Browser view not found';
const NO_VIEW = 'No browser view available';
const DEVTOOLS_ERROR = "Error invoking remote method 'vscode:webviewSendCDPCommand': Error: ";

const done = { success: true };
const fail = error => ({ success: false, error });

const visibleTabs = (window, options) =>
  [...window.tabs.values()].filter(tab => !tab.owner || tab.owner === options?.ownerAgentId);

function findTab(window, id, options) {
  const tabs = visibleTabs(window, options);
  const withId = wanted => tabs.find(tab => tab.id === wanted);
  return id
    ? withId(id)
    : (withId(window.lastInteractedTab) ?? withId(window.activeTab) ?? tabs[0]);
}

function useTab(window, id, options) {
  const tab = findTab(window, id, options);
  if (!tab) throw new Error(id ? NOT_FOUND : NO_VIEW);
  window.lastInteractedTab = tab.id;
  return tab;
}

/** A wrong id makes a hidden tab, and the command then reports success. */
const findOrCreateTab = (window, options) =>
  findTab(window, options.viewId, options) ?? window.openTab({ headless: true });

function noteFocus(window, options) {
  if (!options?.preserveFocus) window.focusTaken++;
}

function tabCommands(window) {
  const onTab = (missing, act) => async (id, options) => {
    const tab = findTab(window, id, options);
    return tab ? ((await act(tab, options)) ?? done) : fail(missing);
  };
  const show = (tab, options) => {
    noteFocus(window, options);
    tab.headless = false;
    return window.showTab(tab);
  };
  const opened = async facts => ({ ...done, browserId: (await window.openTab(facts)).id });
  return {
    listTabs(options) {
      const tabs = visibleTabs(window, options);
      const ifVisible = id => tabs.find(tab => tab.id === id)?.id;
      return {
        tabs: tabs.map(tab => tab.id),
        activeTab: ifVisible(window.activeTab),
        lastInteractedTab: ifVisible(window.lastInteractedTab),
        headlessTabs: tabs.filter(tab => tab.headless).map(tab => tab.id),
      };
    },
    newTab(url, options) {
      noteFocus(window, options);
      return opened({ url, owner: options?.agentId ?? window.behaviour.activeAgent });
    },
    newHeadlessTab: (url, id, owner) => opened({ url, id: id ?? undefined, owner, headless: true }),
    closeTab: onTab('Browser tab not found', tab => window.closeTab(tab)),
    selectTab: onTab('Browser tab not found', (tab, options) =>
      tab.headless ? fail('Browser tab not found') : show(tab, options),
    ),
    focusOrShowTab: onTab(NOT_FOUND, tab => show(tab)),
    hideTab: onTab(NOT_FOUND, tab => void (tab.headless = true)),
    showHeadlessTab: onTab(NOT_FOUND, tab =>
      tab.headless ? show(tab) : fail('Tab is not headless'),
    ),
    isHeadless: (id, options) => Boolean(findTab(window, id, options)?.headless),
    setLocked(id, locked, options) {
      const tab = findTab(window, id, options);
      if (!tab) return fail(NO_VIEW);
      tab.locked = locked;
      return { ...done, viewId: tab.id, locked };
    },
    isLocked: (id, options) => Boolean(findTab(window, id, options)?.locked),
  };
}

function pageCommands(window) {
  const use = (id, options) => useTab(window, id, options);
  return {
    navigate(url, id, options) {
      const { navigateChecksPolicy, allowlist } = window.behaviour;
      if (navigateChecksPolicy) checkNavigation(url, allowlist);
      noteFocus(window, options);
      return use(id, options).navigate(url);
    },
    reload: (id, options) => use(id, options).reload(),
    goBack: (id, options) => use(id, options).go(-1),
    goForward: (id, options) => use(id, options).go(1),
    getURL: async (id, options) => (await use(id, options).facts()).url,
    getTitle: async (id, options) => (await findTab(window, id, options)?.facts())?.title ?? '',
    executeJavaScript: (script, id, options) => use(id, options).runInMainWorld(script),
    executeJavaScriptInIsolatedWorld: (script, id, options) => use(id, options).runIsolated(script),
    async sendCDPCommand(method, params, id, options) {
      const tab = use(id, options);
      try {
        if (isDenied(method, window.behaviour.alsoDenied)) {
          throw new Error(`CDP method '${method}' is not allowed`);
        }
        if (method === 'Page.printToPDF') throw new Error(`'${method}' wasn't found`);
        return await tab.devtools(method, params ?? {});
      } catch (error) {
        throw new Error(DEVTOOLS_ERROR + error.message);
      }
    },
    async takeScreenshot(options) {
      const tab = await findOrCreateTab(window, options);
      const success = dataUrl => ({ ...done, dataUrl });
      return tab.capture(options).then(success, error => fail(error.message));
    },
    getConsoleLogs: (id, options) => findTab(window, id, options)?.logs.console ?? [],
    getNetworkRequests: (id, options) => findTab(window, id, options)?.logs.network ?? [],
    async resize(options) {
      if (!(options.width > 0 && options.height > 0)) return fail('Invalid width or height');
      const style = `max-width:${options.width}px;max-height:${options.height}px;overflow:auto`;
      const tab = await findOrCreateTab(window, options);
      await tab.evaluate(`document.documentElement.style.cssText += '${style}'`);
      return done;
    },
    async configureDialogHandling(options) {
      const { accept, promptText } = options;
      const tab = await findOrCreateTab(window, options);
      const config = JSON.stringify({ confirmResult: accept, promptResult: promptText });
      if (window.behaviour.configuresDialogs)
        await tab.evaluate(`__cursorSetDialogConfig(${config})`);
      return { ...done, configured: true, action: accept ? 'accept' : 'dismiss', promptText };
    },
  };
}

export function workbenchCommands(window) {
  const browserView = Object.entries({ ...tabCommands(window), ...pageCommands(window) });
  return {
    ...Object.fromEntries(browserView.map(([name, run]) => [`cursor.browserView.${name}`, run])),
    'cursor.browserOriginAllowlist.ensureNavigationAllowed': ({ url }) =>
      checkNavigation(url, window.behaviour.allowlist),
    'cursor.browserOriginAllowlist.ensurePageOriginAllowed': page =>
      checkPage(page, window.behaviour.allowlist),
    // Returns before the tab exists, and says nothing of how it went.
    'workbench.action.openBrowserEditor'(options) {
      noteFocus(window, options);
      const { browserId: id, url, inactive } = options;
      window.openTab({ id, url, inactive }).catch(() => {});
    },
    'workbench.action.reloadWindow': () => window.reload(),
  };
}
