// A session reaches a worker through `NodeWorker`, and a worker reaches the main thread.
const { once } = require('node:events');
const { Session } = require('node:inspector/promises');
const { Worker } = require('node:worker_threads');

const source = `
  const { parentPort } = require('node:worker_threads');
  const session = new (require('node:inspector/promises').Session)();
  session.connectToMainThread();
  parentPort.on('message', () => {});
  session.post('Runtime.evaluate', { expression: 'place' }).then(({ result }) => {
    session.disconnect();
    parentPort.postMessage([globalThis.place, result.value]);
    parentPort.close();
  });`;

(async () => {
  globalThis.place = 'main';
  const session = new Session();
  session.connect();
  await session.post('NodeWorker.enable', { waitForDebuggerOnStart: true });
  const attached = once(session, 'NodeWorker.attachedToWorker');
  const worker = new Worker(source, { eval: true, name: 'helper' });
  const [{ params: { sessionId, workerInfo, waitingForDebugger } }] = await attached;
  console.log(workerInfo.title, waitingForDebugger);
  const send = (id, method, params) =>
    session.post('NodeWorker.sendMessageToWorker', { sessionId, message: JSON.stringify({ id, method, params }) });
  const [message, detached] = [once(worker, 'message'), once(session, 'NodeWorker.detachedFromWorker')];
  send(1, 'Runtime.evaluate', { expression: 'globalThis.place = "worker"' });
  send(2, 'Runtime.runIfWaitingForDebugger');
  console.log(await message, (await detached)[0].params.sessionId === sessionId);
})();
