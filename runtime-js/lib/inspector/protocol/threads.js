// Conversations with the inspector of another thread.

import { postToThread, threadId, watchWorkers } from 'native:protocol';
import { Connection } from './connection.js';
import { release } from './start.js';

/** Those that this thread has opened, by number. */
const channels = new Map();
let lastChannel = 0;
/** Those that other threads have opened, by thread and number. */
const guests = new Map();
/** Each has `started(worker)`, `ended(id)` and `holds`, which says whether a new worker should wait for it. */
const watchers = new Set();

const post = (thread, letter) => postToThread(thread, JSON.stringify(letter));

/** Gives an object that takes a client's messages as a `Connection` does. */
export function openChannel(thread, onMessage) {
  const channel = ++lastChannel;
  const close = () => channels.delete(channel) && post(thread, { kind: 'close', channel });
  channels.set(channel, { onMessage, close });
  post(thread, { kind: 'open', channel });
  return { receive: (text) => post(thread, { kind: 'message', channel, text }), close };
}

export function closeChannels() {
  for (const { close } of channels.values()) close();
}

export function onLetter(thread, letter) {
  const { kind, channel, text } = JSON.parse(letter);
  const key = `${thread}:${channel}`;
  if (kind === 'open') {
    guests.set(key, new Connection('thread', (text) => post(thread, { kind: 'reply', channel, text })));
  } else if (kind === 'message') {
    guests.get(key)?.receive(text);
  } else if (kind === 'reply') {
    channels.get(channel)?.onMessage(text);
  } else {
    guests.get(key)?.close();
    guests.delete(key);
    // Nobody is left who could let a waiting worker run.
    if (guests.size === 0 && threadId !== 0) release();
  }
}

function updateWatch() {
  const holds = [...watchers].some((watcher) => watcher.holds);
  return Array.from(watchWorkers(watchers.size > 0, holds), (text) => JSON.parse(text));
}

/** The watcher also hears of the workers that are running. */
export function watch(watcher) {
  watchers.add(watcher);
  for (const worker of updateWatch()) watcher.started(worker);
}

export function unwatch(watcher) {
  if (watchers.delete(watcher)) updateWatch();
}

export function onWorkerStarted(id, text) {
  const worker = JSON.parse(text);
  const isAwaited = [...watchers].some((watcher) => watcher.holds);
  for (const watcher of watchers) watcher.started(worker);
  if (worker.isHeld && !isAwaited) post(id, { kind: 'release' });
}

export function onWorkerEnded(id) {
  for (const watcher of watchers) watcher.ended(id);
}
