// The flags that give away what a connection hides: --tls-keylog and --trace-tls.

import { requireBuiltin } from 'native:loader';
import { runtimeOptions } from 'native:options';
import { warnOnce } from './warnings.js';

function appendLine(line) {
  try {
    requireBuiltin('fs').appendFileSync(runtimeOptions.network.tlsKeylog, line, { mode: 0o600 });
  } catch (error) {
    warnOnce(`Failed to write TLS keylog (this warning will not be repeated): ${error}`);
  }
}

export function logKeysToFile(socket) {
  warnOnce(
    `Using --tls-keylog makes TLS connections insecure by writing secret key material to file ${runtimeOptions.network.tlsKeylog}`,
  );
  socket.off('keylog', appendLine).on('keylog', appendLine);
}

export function traceByFlag(socket) {
  warnOnce('Enabling --trace-tls can expose sensitive data in the resulting log.');
  socket.enableTrace();
}
