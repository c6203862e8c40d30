// Looking at a process from outside.

import { spawnSync } from 'node:child_process';
import fs from 'node:fs';

/** A zombie that waits for a slow init to collect it has ended too. */
export function isRunning(pid) {
  const state = spawnSync('ps', ['-o', 'state=', '-p', pid], { encoding: 'utf8' }).stdout.trim();
  return state !== '' && !state.startsWith('Z');
}

/** For a process that may have ended by itself since it was found. */
export function killIfRunning(pid, signal) {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}

/** Linux only. `peakKb` counts the program's own file, `heapKb` does not. */
export function resourcesOf(pid) {
  const status = fs.readFileSync(`/proc/${pid}/status`, 'utf8');
  const field = name => Number(new RegExp(`^${name}:\\s*(\\d+)`, 'm').exec(status)[1]);
  return {
    peakKb: field('VmHWM'),
    residentKb: field('VmRSS'),
    heapKb: field('RssAnon'),
    threads: field('Threads'),
    descriptors: fs.readdirSync(`/proc/${pid}/fd`).length,
  };
}
