// The browser side of one simulated window: its tabs, and the commands that reach them.

import { randomBytes } from 'node:crypto';
import { workbenchCommands } from './commands.js';
import { Tab } from './tab.js';

const shortName = command => command.split('.').pop();

export class Workbench {
  /** Tabs by id, whoever owns them. */
  tabs = new Map();
  activeTab;
  lastInteractedTab;
  /** Each `cursor.*` or `workbench.*` command received, as `{ name, args }`. Tests may empty it. */
  calls = [];
  /** Set to `(call, proceed) => result` to delay, drop, fail or change commands. */
  intercept;
  /** How often a command took the keyboard focus from the person. */
  focusTaken = 0;

  #context;
  #cover;
  #commands = workbenchCommands(this);

  /** @param behaviour Where this window differs from the rest of its Cursor. */
  constructor(cursor, behaviour) {
    this.cursor = cursor;
    this.behaviour = Object.assign(Object.create(cursor.behaviour), behaviour);
  }

  /** The tab that is in front. */
  get tab() {
    return this.tabs.get(this.activeTab);
  }

  availableCommands() {
    const { missingCommands } = this.behaviour;
    return Object.keys(this.#commands).filter(id => !missingCommands.includes(shortName(id)));
  }

  /** Runs a workbench command, as any extension may. */
  async execute(id, args) {
    if (id === 'setContext') return;
    if (!this.availableCommands().includes(id)) throw new Error(`command '${id}' not found`);
    const call = { name: shortName(id), args };
    this.calls.push(call);
    const proceed = async () => this.#commands[id](...args);
    return this.intercept ? this.intercept(call, proceed) : proceed();
  }

  /** Opens a tab, as the person does or, with an `owner`, as Cursor's agent does. */
  async openTab({ id = randomBytes(3).toString('hex'), url, owner, headless, inactive } = {}) {
    const tab = new Tab(this, { id, owner, headless });
    await tab.create(await this.#browserContext());
    this.tabs.set(id, tab);
    if (!headless && !inactive) await this.showTab(tab);
    if (url) await tab.navigate(url);
    return tab;
  }

  async showTab(tab) {
    this.activeTab = this.lastInteractedTab = tab.id;
    await this.restack();
  }

  /** Puts the active tab in front, or the cover if the window is hidden. */
  async restack() {
    if (!this.#cover) return;
    const shown = !this.behaviour.hidden && this.tabs.get(this.activeTab);
    const { targetId } = shown || this.#cover;
    await this.cursor.chromium.browser.send('Target.activateTarget', { targetId });
  }

  async closeTab(tab) {
    this.tabs.delete(tab.id);
    await tab.destroy();
    const next = [...this.tabs.values()].findLast(other => !other.headless);
    if (this.activeTab === tab.id && next) await this.showTab(next);
  }

  /** A browser window of its own, with a blank page that covers the tabs not in front. */
  #browserContext() {
    const { browser } = this.cursor.chromium;
    return (this.#context ??= browser.send('Target.createBrowserContext').then(async context => {
      await browser.send('Browser.setDownloadBehavior', { behavior: 'deny', ...context });
      this.#cover = await browser.send('Target.createTarget', { url: 'about:blank', ...context });
      return context;
    }));
  }
}
