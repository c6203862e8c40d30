// A loopback stand-in for the Jev service, written from its published contract.

import fs from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';

export const KEY = 'made-up-key-4f7a9c';
const PATHS = { typesafe: '/v1/systemone', openrouter: '/api/alpha/decisions' };

/** A valid reply that picks the option with this key or description. */
export function choosing(request, wanted, confidence = 0.9) {
  const options = request.questions.next.criteria;
  const keys = Object.keys(options);
  const choice = keys.find(key => key === wanted || options[key] === wanted) ?? 'not offered';
  const rest = (1 - confidence) / (keys.length - 1);
  const probabilities = Object.fromEntries(keys.map(k => [k, k === choice ? confidence : rest]));
  return {
    model: 'jev-1.13.0',
    usage: { input_tokens: 100, output_tokens: 1 },
    answers: { next: { type: 'choice', choice, confidence, probabilities } },
  };
}

export const configFile = host =>
  path.join(host.machine.folder(host.machine.home, '.config', 'jev-browser-use'), 'config.json');

/**
 * Points the host's configuration at its own site, and answers from `script` in order: an option to
 * pick, or `(request, response) => reply`, where no reply means that it has dealt with the response.
 * @returns The requests, as they come.
 */
export function serveJev(host, script, config = {}) {
  const provider = config.provider ?? 'typesafe';
  const envFile = path.join(host.machine.home, 'jev.env');
  fs.writeFileSync(envFile, `\ufeff# keys\r\n${provider}_api_key="${KEY}"\r\n`);
  const baseUrl = host.site.url('');
  fs.writeFileSync(configFile(host), JSON.stringify({ envFile, baseUrl, ...config }));

  const requests = [];
  host.site.route(PATHS[provider], async (incoming, response) => {
    const request = JSON.parse(await text(incoming));
    const next = script[requests.push(request) - 1] ?? 'BLOCKED';
    const { authorization, 'content-type': type } = incoming.headers;
    if (authorization !== `Bearer ${KEY}` || type !== 'application/json') {
      return response.writeHead(401).end();
    }
    const reply =
      typeof next === 'string' ? choosing(request, next) : await next(request, response);
    if (reply?.answers) response.end(JSON.stringify(reply));
  });
  return requests;
}

/** The descriptions of the actions that a request offers. */
export const offered = request => Object.values(request.questions.next.criteria).slice(0, -3);
