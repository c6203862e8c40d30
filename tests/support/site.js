// A loopback web server whose pages each test supplies.

import { once } from 'node:events';
import http from 'node:http';
import { setTimeout as pause } from 'node:timers/promises';

/** A site that lasts as long as the test `t`. */
export function siteFor(t) {
  const site = new Site();
  t.after(() => site.stop());
  return site.start();
}

export class Site {
  /** The path and query of every request so far. */
  requests = [];
  #routes = new Map([['/favicon.ico', (_, response) => response.writeHead(204).end()]]);
  #server = http.createServer((request, response) => this.#answer(request, response));

  async start() {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    this.port = this.#server.address().port;
    return this;
  }

  stop() {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  /** Another `hostname` that reaches loopback, such as `localhost`, gives another site. */
  url(path = '/', hostname = '127.0.0.1') {
    return `http://${hostname}:${this.port}${path}`;
  }

  /** Answers `path` with a Node request handler, after `?delay=MS` if given. Returns the URL. */
  route(path, handler) {
    this.#routes.set(path, handler);
    return this.url(path);
  }

  /** Serves HTML at `path`, adding a doctype if it has none. Returns the URL. */
  page(path, html, headers = {}) {
    const body = /^\s*<!doctype/i.test(html) ? html : `<!doctype html>${html}`;
    return this.route(path, (_, response) => {
      response.writeHead(200, { 'content-type': 'text/html; charset=utf-8', ...headers }).end(body);
    });
  }

  async #answer(request, response) {
    this.requests.push(request.url);
    const { pathname, searchParams } = new URL(request.url, this.url());
    const delay = Number(searchParams.get('delay'));
    if (delay) await pause(delay, null, { ref: false });
    const handler = this.#routes.get(pathname);
    if (handler) handler(request, response);
    else response.writeHead(404, { 'content-type': 'text/plain' }).end('Not found');
  }
}
