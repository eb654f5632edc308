// The protocol's two ways to reach workers: `NodeWorker`, as VS Code uses it, and `Target`, as DevTools does.

import { threadId } from 'native:protocol';
import { ProtocolError, requireParameter } from '../errors.js';
import { openChannel, unwatch, watch } from './threads.js';

/** One client's conversations with workers, by their session ids. */
class Attachments {
  #sessions = new Map();
  #lastId = 0;

  /** Gives the new session's id, unless the worker has one already. */
  attach(worker, onMessage) {
    if (this.sessionOf(worker.id) !== undefined) return undefined;
    const sessionId = `${++this.#lastId}`;
    const channel = openChannel(worker.id, (text) => onMessage(sessionId, text));
    this.#sessions.set(sessionId, { workerId: worker.id, channel });
    return sessionId;
  }

  sessionOf(id) {
    return [...this.#sessions].find(([, { workerId }]) => workerId === id)?.[0];
  }

  send(sessionId, text) {
    if (!this.#sessions.has(sessionId)) throw new ProtocolError('No session with given id');
    this.#sessions.get(sessionId).channel.receive(text);
  }

  detach(sessionId) {
    this.#sessions.get(sessionId)?.channel.close();
    return this.#sessions.delete(sessionId);
  }

  detachAll() {
    for (const sessionId of this.#sessions.keys()) this.detach(sessionId);
  }
}

const titleOf = ({ id, name }) => (name ? `[worker ${id}] ${name}` : `[worker ${id}]`);

/** Only the main thread has this domain, and it reaches the workers of workers too. */
export function createNodeWorker(connection) {
  if (threadId !== 0) return undefined;
  const attachments = new Attachments();
  const relay = (sessionId, message) =>
    connection.notify('NodeWorker.receivedMessageFromWorker', { sessionId, message });

  function detach(sessionId) {
    if (attachments.detach(sessionId)) connection.notify('NodeWorker.detachedFromWorker', { sessionId });
  }

  const watcher = {
    holds: false,
    started(worker) {
      const sessionId = attachments.attach(worker, relay);
      if (sessionId === undefined) return;
      const workerInfo = {
        workerId: `${worker.id}`,
        type: 'worker',
        title: titleOf(worker),
        url: worker.url,
      };
      connection.notify('NodeWorker.attachedToWorker', {
        sessionId,
        workerInfo,
        waitingForDebugger: worker.isHeld,
      });
    },
    ended: (id) => detach(attachments.sessionOf(id)),
  };

  return {
    enable(params) {
      watcher.holds = requireParameter(params, 'waitForDebuggerOnStart', 'boolean');
      watch(watcher);
    },

    disable() {
      unwatch(watcher);
      attachments.detachAll();
    },

    sendMessageToWorker: (params) =>
      attachments.send(
        requireParameter(params, 'sessionId', 'string'),
        requireParameter(params, 'message', 'string'),
      ),
    detach: (params) => detach(requireParameter(params, 'sessionId', 'string')),
  };
}

/** A worker's messages travel on the client's own connection, marked with a `sessionId`. */
export function createTarget(connection) {
  const attachments = new Attachments();
  const workers = new Map();
  let attaches = false;

  function infoOf(worker) {
    const attached = attachments.sessionOf(worker.id) !== undefined;
    const { id, url } = worker;
    return {
      targetId: `${id}`,
      type: 'node_worker',
      title: titleOf(worker),
      url,
      attached,
      canAccessOpener: true,
    };
  }

  function attach(worker) {
    const relay = (sessionId, text) => connection.send({ ...JSON.parse(text), sessionId });
    const sessionId = attachments.attach(worker, relay);
    if (sessionId === undefined) return;
    const params = { sessionId, targetInfo: infoOf(worker), waitingForDebugger: worker.isHeld };
    connection.notify('Target.attachedToTarget', params);
  }

  const watcher = {
    holds: false,
    started(worker) {
      if (!workers.has(worker.id)) {
        workers.set(worker.id, worker);
        connection.notify('Target.targetCreated', { targetInfo: infoOf(worker) });
      }
      if (attaches) attach(worker);
    },
    ended(id) {
      workers.delete(id);
      const sessionId = attachments.sessionOf(id);
      if (attachments.detach(sessionId))
        connection.notify('Target.detachedFromTarget', { sessionId, targetId: `${id}` });
    },
  };
  if (threadId === 0) watch(watcher);

  return {
    events: { forward: ({ sessionId, ...request }) => attachments.send(sessionId, JSON.stringify(request)) },

    setAutoAttach(params) {
      attaches = requireParameter(params, 'autoAttach', 'boolean');
      watcher.holds = attaches && requireParameter(params, 'waitForDebuggerOnStart', 'boolean');
      if (!attaches) attachments.detachAll();
      if (threadId === 0) watch(watcher);
    },

    getTargets: () => ({ targetInfos: Array.from(workers.values(), infoOf) }),

    disable() {
      unwatch(watcher);
      attachments.detachAll();
    },
  };
}
