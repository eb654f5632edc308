// The program of the thread of hooks: it answers the requests of `hooks-client.js`.

import { load } from 'native:loader';
import { loadByDefault, resolveByDefault } from 'native:module';
import * as native from 'native:worker_threads';
import { useAsyncHooks } from './hooks.js';

const BY_DEFAULT = { resolve: resolveByDefault, load: loadByDefault };

const describe = (thrown) => load('worker_threads/thrown.js').describeThrown(thrown);

export function serve() {
  const { hooksSignal } = load('worker_threads/this-thread.js');
  const hooks = useAsyncHooks();
  /** The ids of the requests that are under way. While there is one, only its work keeps the loop alive. */
  const open = new Set();
  let crash;

  function send(message) {
    native.postOnPort(port, message);
    Atomics.add(hooksSignal, 0, 1);
    Atomics.notify(hooksSignal, 0);
  }

  async function answer({ id, step, args }) {
    open.add(id);
    native.setPortRef(port, false);
    try {
      const work = step === 'register' ? hooks.register(...args) : hooks.run(step, ...args, BY_DEFAULT[step]);
      send({ id, result: await work });
    } catch (error) {
      send({ id, thrown: describe(error) });
    }
    open.delete(id);
    native.setPortRef(port, open.size === 0);
  }

  const port = native.openPort(native.takeParentEndpoint(), (type, request) => {
    if (type === 'message') answer(request);
  });
  native.setPortRef(port, true);
  native.setPortReceiving(port, true);

  // Nothing is left that could settle the open requests, unless a later one does.
  process.on('beforeExit', () => {
    native.setPortRef(port, true);
    for (const id of open) send({ id, isStalled: true });
    open.clear();
  });
  process.on('uncaughtExceptionMonitor', (error) => {
    const isHandled =
      process.listenerCount('uncaughtException') > 0 || process.hasUncaughtExceptionCaptureCallback();
    if (!isHandled) crash = describe(error);
  });
  process.on('exit', (exitCode) => send({ exitCode, thrown: crash }));
}
