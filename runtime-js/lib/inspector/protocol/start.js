// Holds a program until a client lets it run, and the protocol's `NodeRuntime` domain, which tells of that.

import { runtimeOptions } from 'native:options';
import { process } from 'native:process';
import { threadId } from 'native:protocol';
import { requireParameter } from '../errors.js';
import { domainsNamed } from './connection.js';
import { waitWhile } from './letters.js';
import { pauseAtStart } from './pauses.js';
import { url } from './server.js';

let isWaiting = false;

export function release() {
  isWaiting = false;
}

export function waitForDebugger() {
  isWaiting = true;
  for (const domain of domainsNamed('NodeRuntime')) domain.events.waiting();
  waitWhile(() => isWaiting && (threadId !== 0 || url() !== undefined));
  isWaiting = false;
}

export function holdAtStart(pauses) {
  waitForDebugger();
  // As on Node, a worker that is given its code as a string has no first line to pause at.
  if (!pauses || (threadId !== 0 && process.argv[1] === '[worker eval]')) return;
  // What is loaded ahead of the program is not its start.
  const hasPreloads = runtimeOptions.modules.require.length + runtimeOptions.modules.import.length > 0;
  pauseAtStart(hasPreloads ? (process.argv[1] ?? '') : undefined);
}

export function createNodeRuntime(connection) {
  let isEnabled = false;
  const waiting = () => isEnabled && isWaiting && connection.notify('NodeRuntime.waitingForDebugger', {});
  return {
    events: { waiting },

    enable() {
      isEnabled = true;
      waiting();
    },

    disable() {
      isEnabled = false;
    },

    notifyWhenWaitingForDisconnect(params) {
      connection.lingers = requireParameter(params, 'enabled', 'boolean');
    },
  };
}
