// What threads and contexts share: block lists, locks, ports in a context, and a worker's profiles.
const { once } = require('node:events');
const { BlockList } = require('node:net');
const vm = require('node:vm');
const { Worker, moveMessagePortToContext } = require('node:worker_threads');

async function blockLists() {
  const list = new BlockList();
  list.addSubnet('10.1.2.3', 16);
  await once(new Worker('require("worker_threads").workerData.addRange("::1", "::9", "ipv6")', { eval: true, workerData: list }), 'exit');
  console.log(list.check('10.1.0.0'), list.check('10.2.0.0'), list.check('::5', 'ipv6'), list.rules);
}

async function locks() {
  const first = navigator.locks.request('\ud800', async () => 'kept').catch((error) => error.name);
  console.log(await navigator.locks.request('\ud800', { steal: true }, () => 'stolen'), await first);
}

async function contexts() {
  const sandbox = vm.createContext();
  const { port1, port2 } = new MessageChannel();
  sandbox.port = moveMessagePortToContext(port2, sandbox);
  vm.runInContext(
    `port.onmessage = ({ data, ports }) => port.postMessage([data instanceof Object, ports[0] instanceof Object]);
    port.onmessageerror = ({ data }) => port.postMessage(data.code);
    port.start()`,
    sandbox,
  );
  const spare = new MessageChannel();
  port1.postMessage({}, [spare.port1]);
  console.log(sandbox.port instanceof Object, await once(port1, 'message'));
  port1.postMessage(new BlockList());
  console.log(await once(port1, 'message'));
  port1.close();
  spare.port2.close();
  try {
    structuredClone(new URL('about:blank'));
  } catch (error) {
    console.log(error.name);
  }
}

async function profiles() {
  const script = `const { parentPort } = require('worker_threads');
    parentPort.on('message', (name) => {
      eval('(function ' + name + '() { for (const end = Date.now() + 200; Date.now() < end; ); })()');
      parentPort.postMessage(0);
    });`;
  const worker = new Worker(script, { eval: true });
  const work = (name) => (worker.postMessage(name), once(worker, 'message'));
  await once(worker, 'online');
  const outer = await worker.startCpuProfile();
  await work('early');
  const inner = await worker.startCpuProfile();
  await work('late');
  for (const handle of [inner, outer]) {
    const { nodes, samples } = JSON.parse(await handle.stop());
    const names = nodes.map((node) => node.callFrame.functionName);
    console.log((handle === outer ? ['early', 'late'] : ['late']).map((name) => names.includes(name)), samples.every((id) => nodes.some((node) => node.id === id)));
  }
  await worker.terminate();
}

blockLists().then(locks).then(contexts).then(profiles);
