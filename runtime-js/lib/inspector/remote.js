// The clients that attach over a socket.

import { writeDirect } from 'native:console';
import { runtimeOptions } from 'native:options';
import * as sockets from 'native:inspector';
import { load, requireBuiltin } from 'native:loader';
import { validateInteger } from '../internal/validators.js';
import { debugHost } from './address.js';
import { inspectorError } from './errors.js';

const connections = new Map();
let address;
let isWaiting = false;
let isReading = false;

const announce = (text) => writeDirect(2, `${text}\n`) || process.stderr.write(`${text}\n`);

function connect(client) {
  announce('Debugger attached.');
  const resume = () => {
    isWaiting = false;
  };
  return new (load('inspector/connection.js').Connection)((text) => sockets.send(client, text), resume);
}

function handle([client, text]) {
  if (text === undefined) {
    connections.get(client)?.close();
    connections.delete(client);
    return;
  }
  if (!connections.has(client)) connections.set(client, connect(client));
  connections.get(client).receive(text);
}

/** The runtime calls this when a message has come, if need be in the middle of the script's own code. */
export function readMessages(waits = false) {
  if (isReading) return;
  isReading = true;
  try {
    for (let message = sockets.receive(waits); message; message = sockets.receive(false)) handle(message);
  } finally {
    isReading = false;
  }
}

export const url = () => address;

export function close() {
  sockets.close();
  address = undefined;
  for (const client of connections.keys()) handle([client]);
}

export function waitForDebugger() {
  if (address === undefined) throw inspectorError('NOT_ACTIVE', 'Inspector is not active');
  isWaiting = true;
  while (isWaiting && address !== undefined) readMessages(true);
}

/** As on Node, a port that is taken is reported and is no error: the script runs without an inspector. */
export function open(port = process.debugPort, host = debugHost, wait = false) {
  if (address !== undefined) {
    throw inspectorError(
      'ALREADY_ACTIVATED',
      'Inspector is already activated. Close it with inspector.close() before activating it again.',
    );
  }
  validateInteger(port, 'port', 0, 0xffff);
  const id = requireBuiltin('crypto').randomUUID();
  const script = process.argv[1];
  const scriptUrl = script === undefined ? 'file://' : load('url/convert.js').pathToFileURL(script).href;
  try {
    const bound = sockets.listen(host, port, id, script ?? process.title, scriptUrl);
    process.debugPort = Number(bound.split(':').at(-1));
    address = `ws://${bound}/${id}`;
    announce(`Debugger listening on ${address}`);
  } catch (error) {
    if (error.syscall !== 'listen') throw error;
    announce(
      `Starting inspector on ${host}:${port} failed: ${requireBuiltin('util').getSystemErrorMessage(error.errno)}`,
    );
  }
  if (wait && address !== undefined) waitForDebugger();
  return { __proto__: null, [Symbol.dispose]: close };
}

export function openFromFlags() {
  open(undefined, undefined, runtimeOptions.diagnostics.inspector.waits);
}
