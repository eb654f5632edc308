// The way into the protocol's code, for the runtime and for `node:inspector`.
//
// This folder has a realm of its own. It imports nothing that a script could have changed.

import { callConsole } from './console.js';
import { Connection, connections, domainsNamed } from './connection.js';
import { announceContext, MAIN_CONTEXT } from './contexts.js';
import { readLetters, waitWhile } from './letters.js';
import { onException, onScript, onTrap } from './pauses.js';
import * as server from './server.js';
import { holdAtStart, waitForDebugger } from './start.js';
import { closeChannels, openChannel } from './threads.js';

const MAIN_THREAD = 0;

/** The program has ended. Clients may still look at it, and the main thread waits for them to leave. */
function finish(mayWait, hasCrashed, error) {
  closeChannels();
  const remote = () => [...connections].filter(({ kind }) => kind !== 'session');
  const runtimes = () => domainsNamed('Runtime', remote());
  if (hasCrashed) for (const runtime of runtimes()) runtime.events.exceptionThrown(error);
  if (mayWait) {
    server.announceEnd();
    const lingering = () => remote().filter(({ lingers }) => lingers);
    for (const connection of lingering()) connection.notify('NodeRuntime.waitingForDisconnect', {});
    waitWhile(() => lingering().length > 0);
  }
  for (const runtime of runtimes()) runtime.events.contextDestroyed(MAIN_CONTEXT);
  if (mayWait) waitWhile(server.hasClients);
  server.close();
}

const entries = {
  readLetters,
  finish,
  holdAtStart,
  waitForDebugger,
  console: callConsole,
  contextCreated: announceContext,

  scriptParsed: onScript,
  trap: onTrap,
  exception: onException,

  open: server.open,
  openFromFlags: server.openFromFlags,
  close: server.close,
  url: server.url,

  connect: (send) => new Connection('session', send),
  connectToMainThread: (receive) => openChannel(MAIN_THREAD, receive),
  post: (connection, text) => connection.receive(text),
  disconnect: (connection) => connection.close(),

  network: (event, text, bytes) =>
    domainsNamed('Network').some((network) => network.events.report(event, JSON.parse(text), bytes)),
};

export const enter = (name, ...args) => entries[name](...args);
