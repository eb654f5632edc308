// The inspector's `HeapProfiler` domain.
const { once } = require('node:events');
const { Session } = require('node:inspector/promises');
const readGraph = require('./fixtures/heap-graph.cjs');

const session = new Session();
session.connect();
const post = (method, params) => session.post(`HeapProfiler.${method}`, params);
const evaluate = async (expression) => (await session.post('Runtime.evaluate', { expression })).result;

async function snapshotFrom(method) {
  const chunks = [];
  session.on('HeapProfiler.addHeapSnapshotChunk', ({ params }) => chunks.push(params.chunk));
  await post(method);
  session.removeAllListeners('HeapProfiler.addHeapSnapshotChunk');
  return chunks.join('');
}

function bytesOf(node, name) {
  const own = node.callFrame.functionName === name ? node.selfSize : 0;
  return node.children.reduce((sum, child) => sum + bytesOf(child, name), own);
}

function keepRows() {
  for (let index = 0; index < 50000; index++) rows[index] = { index, next: null };
}

function dropRows() {
  for (let index = 0; index < 50000; index++) globalThis.last = { index, next: null };
}

async function sample(options) {
  globalThis.rows = new Array(50000).fill(null);
  await post('startSampling', { samplingInterval: 2048, ...options });
  keepRows();
  dropRows();
  const { head } = (await post('stopSampling')).profile;
  console.log(['keepRows', 'dropRows'].map((name) => bytesOf(head, name) > 1.5e6 && bytesOf(head, name) < 3.5e6));
  globalThis.rows = undefined;
}

async function main() {
  await post('enable');
  globalThis.order = new (class Order {})();
  const graph = readGraph(await snapshotFrom('takeHeapSnapshot'));
  const { id } = graph.find((node) => node.type === 'object' && node.name === 'Order');
  const { objectId } = await evaluate('order');
  console.log((await post('getHeapObjectId', { objectId })).heapSnapshotObjectId === `${id}`);
  console.log((await post('getObjectByHeapObjectId', { objectId: `${id}` })).result.className);
  const prototypeObjectId = (await evaluate('Object.getPrototypeOf(order)')).objectId;
  console.log((await session.post('Runtime.queryObjects', { prototypeObjectId })).objects.description);

  await sample({});
  await sample({ includeObjectsCollectedByMajorGC: true, includeObjectsCollectedByMinorGC: true });

  await post('startTrackingHeapObjects');
  const [{ params }] = await once(session, 'HeapProfiler.lastSeenObjectId');
  globalThis.later = new (class Later {})();
  const tracked = await snapshotFrom('stopTrackingHeapObjects');
  const later = readGraph(tracked).find((node) => node.type === 'object' && node.name === 'Later');
  console.log(id <= params.lastSeenObjectId, later.id > params.lastSeenObjectId, JSON.parse(tracked).samples.length > 0);

  for (const [method, parameters] of [
    ['stopSampling'],
    ['startSampling', { samplingInterval: 0 }],
    ['getObjectByHeapObjectId', { objectId: '99999999' }],
    ['getObjectByHeapObjectId', { objectId: 'order' }],
  ]) {
    await post(method, parameters).catch((error) => console.log(error.message));
  }
  console.log(await post('collectGarbage'), await post('disable'));
}
const alive = setInterval(() => {}, 1000);
main().finally(() => clearInterval(alive));
