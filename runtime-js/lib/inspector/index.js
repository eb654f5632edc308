// `node:inspector`

import { callProtocol } from 'native:inspector';
import { defineLazyExports } from '../internal/lazy.js';

const CONSOLE_METHODS = `debug error info log warn dir dirxml table trace group groupCollapsed groupEnd clear count
  countReset assert time timeLog timeEnd`;
const MAIN_CONTEXT = 1;

/** Writes to the consoles of attached clients only. */
const remoteConsole = {};
for (const method of CONSOLE_METHODS.split(/\s+/)) {
  remoteConsole[method] = (...values) => void callProtocol('console', [method, MAIN_CONTEXT, ...values]);
}

const inspector = { console: remoteConsole };
defineLazyExports(inspector, 'inspector/server.js', ['open', 'close', 'url', 'waitForDebugger']);
defineLazyExports(inspector, 'inspector/session.js', ['Session']);
defineLazyExports(inspector, 'inspector/network/index.js', ['Network']);

export default inspector;
