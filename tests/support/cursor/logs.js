// The console and network lists that Cursor keeps for a tab.

const SHIFTED_LABELS = { debug: 'log', log: 'warning', warning: 'error', error: 'debug' };
const RESOURCE_TYPES = { Document: 'mainFrame', Fetch: 'xhr', XHR: 'xhr' };

export class Logs {
  console = [];
  network = [];
  #inFlight = new Map();
  #behaviour;

  constructor(session, behaviour) {
    this.#behaviour = behaviour;
    session.on('Page.frameNavigated', ({ frame }) => {
      if (frame.parentId || !behaviour.navigationClearsLogs) return;
      Object.assign(this, { console: [], network: [] });
    });
    session.on('Runtime.consoleAPICalled', ({ type, args, stackTrace }) => {
      const text = args.map(value => String(value.description ?? value.value)).join(' ');
      this.#log(type in SHIFTED_LABELS ? type : 'log', text, stackTrace?.callFrames[0]);
    });
    session.on('Runtime.exceptionThrown', ({ exceptionDetails: details }) => {
      const description = details.exception?.description?.split('\n')[0] ?? '';
      this.#log('error', `${details.text} ${description}`, details);
    });
    session.on('Network.requestWillBeSent', ({ requestId, request, type = 'other' }) => {
      const { url, method } = request;
      const resourceType = RESOURCE_TYPES[type] ?? type.toLowerCase();
      this.#inFlight.set(requestId, { url, method, timestamp: Date.now(), resourceType });
    });
    session.on('Network.responseReceived', ({ requestId, response }) => {
      Object.assign(this.#inFlight.get(requestId) ?? {}, { statusCode: response.status });
    });
    for (const end of ['Network.loadingFinished', 'Network.loadingFailed']) {
      session.on(end, ({ requestId }) => {
        if (this.#inFlight.has(requestId)) this.network.push(this.#inFlight.get(requestId));
        this.#inFlight.delete(requestId);
      });
    }
  }

  #log(level, text, { url = '', lineNumber = 0 } = {}) {
    const { shiftedConsoleLabels, consoleLevelField } = this.#behaviour;
    this.console.push({
      [consoleLevelField]: shiftedConsoleLabels ? SHIFTED_LABELS[level] : level,
      message: `${text} (${url}:${lineNumber + 1})`,
      timestamp: Date.now(),
    });
  }
}
