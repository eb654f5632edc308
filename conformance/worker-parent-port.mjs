// parentPort is a whole MessagePort and EventTarget, whichever of its members a worker touches first.
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
for (const code of [
  'port.postMessage([port instanceof EventTarget, port instanceof MessagePort])',
  'port.postMessage([port.constructor.name, `${port}`])',
  'port.onmessage = (event) => { port.postMessage(event.data); port.close(); }',
  'port.once("message", (first) => port.once("message", (second) => port.postMessage([first, second])))',
  'const seen = []; port.once("message", (value) => seen.push(value)); port.addEventListener("message", ({ data }) => port.postMessage([seen, data]), { once: true })',
  'const listener = () => {}; port.on("message", listener); port.postMessage([port.listenerCount("message"), port.off("message", listener).hasRef()])',
]) {
  const worker = new Worker(`const port = require('node:worker_threads').parentPort; ${code}`, { eval: true });
  for (const value of [1, 2]) worker.postMessage(value);
  console.log(...(await Promise.all([once(worker, 'message'), once(worker, 'exit')])).flat());
}

// A port that a worker leaves open closes with that worker.
const { port1, port2 } = new MessageChannel();
new Worker('require("node:worker_threads").workerData.postMessage("bye")', { eval: true, workerData: port2, transferList: [port2] });
await once(port1.on('message', console.log), 'close');
