// `postMessageToThread` reaches any thread by its id, and says why when it cannot.
const { once } = require('node:events');
const { isMainThread, parentPort, postMessageToThread, threadId, Worker } = require('node:worker_threads');

const outcome = (promise) => promise.then(() => 'delivered', (error) => error.code);

async function main() {
  const worker = new Worker(__filename);
  await once(worker, 'message');
  console.log('no listener:', await outcome(postMessageToThread(worker.threadId, 1)));
  worker.postMessage('listen');
  await once(worker, 'message');

  const reply = once(process, 'workerMessage');
  const { buffer } = Uint8Array.of(1, 2);
  console.log(await outcome(postMessageToThread(worker.threadId, buffer, [buffer])), buffer.detached);
  const [value, source] = await reply;
  console.log(value, source === worker.threadId);
  console.log('listener throws:', await outcome(postMessageToThread(worker.threadId, 'throw')));
  console.log('itself:', await outcome(postMessageToThread(threadId, 1)));
  console.log('nobody:', await outcome(postMessageToThread(999, 1)));
  await worker.terminate();
}

if (isMainThread) {
  main();
} else {
  parentPort.on('message', () => {
    process.on('workerMessage', (value, source) => {
      if (value === 'throw') throw new Error('refused');
      postMessageToThread(source, { got: [...new Uint8Array(value)], source });
    });
    parentPort.postMessage('listening');
  });
  parentPort.postMessage('started');
}
