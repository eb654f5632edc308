// Reads what sockets and other threads have sent.

import { receive } from 'native:protocol';
import * as server from './server.js';
import * as threads from './threads.js';

function read([kind, sender, text]) {
  const readers = {
    attached: server.onAttached,
    message: server.onMessage,
    gone: server.onGone,
    signal: server.onSignal,
    thread: threads.onLetter,
    workerStarted: threads.onWorkerStarted,
    workerEnded: threads.onWorkerEnded,
  };
  readers[kind](sender, text);
}

/** The runtime calls this when a letter has come, if need be in the middle of the script's own code. */
export function readLetters() {
  for (let letter = receive(false); letter; letter = receive(false)) read(letter);
}

/** Holds the script, and serves the clients, for as long as `isHeld` says. */
export function waitWhile(isHeld) {
  while (isHeld()) {
    const letter = receive(true);
    if (letter) read(letter);
  }
}
