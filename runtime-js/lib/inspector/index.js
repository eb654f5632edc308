// `node:inspector`

import { load } from 'native:loader';
import { defineLazyExports } from '../internal/lazy.js';

const CONSOLE_TYPES = {
  log: 'log',
  info: 'info',
  debug: 'debug',
  warn: 'warning',
  error: 'error',
  dir: 'dir',
  table: 'table',
};

/** Writes to the consoles of attached clients only. */
const remoteConsole = {};
for (const [method, type] of Object.entries(CONSOLE_TYPES)) {
  remoteConsole[method] = (...values) =>
    load('inspector/runtime.js').inspectorConsole.publish([type, values]);
}

const inspector = { console: remoteConsole };
defineLazyExports(inspector, 'inspector/remote.js', ['open', 'close', 'url', 'waitForDebugger']);
defineLazyExports(inspector, 'inspector/session.js', ['Session']);

export default inspector;
