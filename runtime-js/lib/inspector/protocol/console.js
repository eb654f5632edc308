// The calls of `console` methods, as messages for clients. The latest are kept for a client that comes later.

import { hearConsole, realTime } from 'native:protocol';
import { describe } from './descriptions.js';
import { announceScripts } from './scripts.js';
import { currentFrames } from './stacks.js';

const MOST_KEPT = 1000;
/** Where the protocol's name for a method is not the method's own. */
const TYPES = {
  __proto__: null,
  warn: 'warning',
  group: 'startGroup',
  groupCollapsed: 'startGroupCollapsed',
  groupEnd: 'endGroup',
  timeLog: 'log',
};

const kept = [];
const keepers = new Set();
const listeners = new Set();
const counts = new Map();
const timers = new Map();
/** The method that the script called last. */
let calledMethod;

export function keepMessages(keeper, keeps) {
  if (keeps) keepers.add(keeper);
  else keepers.delete(keeper);
  if (keepers.size === 0) discardMessages();
  hearConsole(keepers.size > 0);
}

export function discardMessages() {
  kept.length = 0;
}

/** The listener gets each message, and whether it was made just now. */
export function listenToConsole(listener) {
  if (listeners.has(listener)) return;
  listeners.add(listener);
  keepMessages(listener, true);
  for (const message of [...kept]) listener(message, false);
}

export function leaveConsole(listener) {
  listeners.delete(listener);
  keepMessages(listener, false);
}

function textOf(value) {
  const remote = describe(value);
  return remote.description ?? String(remote.value);
}

/** What a call shows, or `undefined` if it shows nothing. */
function shownValues(method, values) {
  const label = () => (values[0] === undefined ? 'default' : textOf(values[0]));
  switch (method) {
    case 'assert':
      if (values[0]) return undefined;
      return values.length > 1 ? values.slice(1) : ['console.assert'];
    case 'count':
      counts.set(label(), (counts.get(label()) ?? 0) + 1);
      return [`${label()}: ${counts.get(label())}`];
    case 'countReset':
      return void counts.delete(label());
    case 'time':
      return void timers.set(label(), timers.get(label()) ?? realTime());
    case 'timeLog':
    case 'timeEnd': {
      const start = timers.get(label());
      if (method === 'timeEnd') timers.delete(label());
      return start === undefined ? undefined : [`${label()}: ${realTime() - start} ms`, ...values.slice(1)];
    }
    default:
      if (values.length > 0) return values;
      return /^(group|clear|trace)/.test(method) ? [`console.${method}`] : undefined;
  }
}

export function callConsole(method, contextId, ...given) {
  announceScripts();
  const frames = currentFrames();
  // One method may print through another. Only a table's text is passed on, since VS Code draws no table itself.
  if (!frames[0]?.url.startsWith('node:internal/console/')) calledMethod = method;
  else if (calledMethod !== 'table') return;
  const values = shownValues(method, given);
  if (values === undefined) return;
  const message = { type: TYPES[method] ?? method, values, contextId, frames, timestamp: realTime() };
  if (keepers.size > 0 && kept.push(message) > MOST_KEPT) kept.shift();
  for (const listener of [...listeners]) listener(message, true);
}

/** The `Console` domain, which is older than `Runtime`'s events and has only text. */
export function createConsole(connection) {
  function report({ type, values, frames: [top] }) {
    const level = ['warning', 'error', 'debug', 'info'].includes(type) ? type : 'log';
    const place = top && { url: top.url, line: top.lineNumber + 1, column: top.columnNumber + 1 };
    const message = { source: 'console-api', level, text: textOf(values[0]), ...place };
    connection.notify('Console.messageAdded', { message });
  }
  return {
    enable: () => listenToConsole(report),
    disable: () => leaveConsole(report),
    clearMessages: discardMessages,
  };
}
