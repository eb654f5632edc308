// The clients that attach over a socket.

import { requireBuiltin } from 'native:loader';
import { runtimeOptions } from 'native:options';
import { hasInspector, process } from 'native:process';
import * as native from 'native:protocol';
import { Connection } from './connection.js';
import { keepMessages } from './console.js';
import { holdAtStart } from './start.js';

const clients = new Map();
let address;

const announce = (text) => native.report(`${text}\n`);

export const url = () => address;

export const hasClients = () => clients.size > 0;

export function onAttached(client) {
  if (address === undefined) return;
  announce('Debugger attached.');
  const connection = new Connection('socket', (text) => native.send(client, text));
  clients.set(client, connection);
  if (runtimeOptions.diagnostics.inspectsWorkers) connection.domain('Target');
}

export const onMessage = (client, text) => clients.get(client)?.receive(text);

export function onGone(client) {
  clients.get(client)?.close();
  clients.delete(client);
}

export function onSignal() {
  if (address === undefined) open();
}

export function announceEnd() {
  if (hasClients()) announce('Waiting for the debugger to disconnect...');
}

export function close() {
  if (address === undefined) return;
  native.closeServer();
  address = undefined;
  keepMessages(clients, false);
  for (const client of clients.keys()) onGone(client);
}

/** As on Node, a port that is taken is reported and is no error: the script runs without an inspector. */
export function open(
  port = native.debugPort(),
  host = runtimeOptions.diagnostics.inspector.host ?? '127.0.0.1',
) {
  const outlets = `${runtimeOptions.diagnostics.inspectorOutlets ?? 'stderr,http'}`.split(',');
  const script = process.argv?.[1];
  const target = {
    id: requireBuiltin('crypto').randomUUID(),
    title: `${script ?? process.title}`,
    url: script === undefined ? 'file://' : native.urlOf(`${script}`),
    isListed: outlets.includes('http'),
  };
  try {
    const bound = native.listen(host, port, target);
    native.setDebugPort(Number(bound.split(':').at(-1)));
    address = `ws://${bound}/${target.id}`;
    keepMessages(clients, true);
    if (outlets.includes('stderr')) announce(`Debugger listening on ${address}`);
  } catch (error) {
    if (error.syscall !== 'listen') throw error;
    const reason = requireBuiltin('util').getSystemErrorMessage(error.errno);
    announce(`Starting inspector on ${host}:${port} failed: ${reason}`);
  }
}

/** Under `--watch` and `--test` the program runs in children, which get the flags and need the port. */
const onlyStartsChildren = () =>
  runtimeOptions.process.watch ||
  runtimeOptions.process.watchPaths.length > 0 ||
  (runtimeOptions.test.isOn && runtimeOptions.test.isolation !== 'none');

export function openFromFlags() {
  if (!hasInspector) throw new Error('Coil is built without its "inspector" feature');
  if (onlyStartsChildren()) return;
  open();
  if (runtimeOptions.diagnostics.inspector.waits && address !== undefined)
    holdAtStart(runtimeOptions.diagnostics.inspector.breaks);
}
