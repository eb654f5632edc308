import { normalizeArgs } from './arguments.js';
import { Socket } from './socket.js';

/** `net.connect` and `net.createConnection`. */
export function connect(...args) {
  const pair = normalizeArgs(args);
  const [options] = pair;
  const socket = new Socket(options);
  if (options.timeout) socket.setTimeout(options.timeout);
  // Instrumentation that wraps `Socket.prototype.connect` expects the pair as one argument.
  return socket.connect(pair);
}
