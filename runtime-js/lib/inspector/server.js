// How a script opens and closes the inspector's server.

import { callProtocol } from 'native:inspector';
import { requireBuiltin } from 'native:loader';
import { hasInspector, process, requireInspector } from 'native:process';
import { codedError } from '../internal/errors.js';
import { validateInteger } from '../internal/validators.js';

export const inspectorError = (kind, message) => codedError(Error, `ERR_INSPECTOR_${kind}`, message);

export const url = () => callProtocol('url', []);

export const close = () => void callProtocol('close', []);

export function waitForDebugger() {
  if (url() === undefined) throw inspectorError('NOT_ACTIVE', 'Inspector is not active');
  callProtocol('waitForDebugger', []);
}

const isPublicAddress = (host) => requireBuiltin('net').isIP(host) !== 0 && !/^(127\.|::1$)/.test(host);

export function open(port, host, wait = false) {
  if (!hasInspector) throw inspectorError('NOT_AVAILABLE', 'Inspector is not available');
  requireInspector();
  if (url() !== undefined) {
    throw inspectorError(
      'ALREADY_ACTIVATED',
      'Inspector is already activated. Close it with inspector.close() before activating it again.',
    );
  }
  if (port !== undefined) validateInteger(port, 'port', 0, 0xffff);
  const givenHost = typeof host === 'string' ? host : undefined;
  if (givenHost !== undefined && isPublicAddress(givenHost)) {
    process.emitWarning(
      'Binding the inspector to a public IP with an open port is insecure, as it allows external hosts to ' +
        'connect to the inspector and perform a remote code execution attack. Documentation can be found at ' +
        'https://nodejs.org/api/cli.html#--inspecthostport',
      'SecurityWarning',
    );
  }
  callProtocol('open', [port, givenHost]);
  if (wait && url() !== undefined) waitForDebugger();
  return { __proto__: null, [Symbol.dispose]: close };
}

export function _debugProcess(pid) {
  if (pid === undefined) throw codedError(TypeError, 'ERR_MISSING_ARGS', 'Invalid number of arguments.');
  process.kill(pid, 'SIGUSR1');
}

export const _debugEnd = close;
