// Heap snapshots name their nodes and edges, have true sizes, and keep an object's id.
const fs = require('node:fs');
const { tmpdir } = require('node:os');
const { text } = require('node:stream/consumers');
const v8 = require('node:v8');
const readGraph = require('./fixtures/heap-graph.cjs');

class Invoice {
  #secret = { hidden: true };
  customer = 'Zoë "quoted" \\ ☃';
  lines = [{ first: true }, { second: true }];
  [Symbol('tag')] = {};

  get secret() {
    return this.#secret;
  }
}
class Attachment {
  bytes = new ArrayBuffer(3e6);
  numbers = Array.from({ length: 1e5 }, (_, index) => index + 0.5);
}
class Note {}

function makeReader() {
  const invoice = new Invoice();
  const attachment = new Attachment();
  return function readInvoice() {
    return [invoice, attachment];
  };
}
globalThis.kept = { reader: makeReader(), notes: [new Note(), new Note()] };

const objects = (graph, name) => graph.filter((node) => node.type === 'object' && node.name === name);
const show = (edge) => `${edge.type} ${edge.name} -> ${edge.to.type} ${edge.to.name}`;
/** With the storage that V8 shows as a node of its own. */
const sizeOf = (node) =>
  node.size + ['elements', 'backing_store'].reduce((sum, name) => sum + (node.edge(name)?.to.size ?? 0), 0);

function failureOf(attempt) {
  try {
    attempt();
  } catch (error) {
    return error.code;
  }
}

async function main() {
  const folder = fs.mkdtempSync(`${tmpdir()}/heap é-`);
  process.chdir(folder);
  const name = v8.writeHeapSnapshot();
  console.log(/^Heap\.\d{8}\.\d{6}\.\d+\.0\.001\.heapsnapshot$/.test(name), fs.statSync(name).mode & 0o777);
  const first = readGraph(fs.readFileSync(name, 'utf8'));
  console.log('unique ids:', new Set(first.map((node) => node.id)).size === first.length);

  const reader = first.find((node) => node.type === 'closure' && node.name === 'readInvoice');
  const scope = reader.edge('context').to;
  const invoice = scope.edge('invoice').to;
  console.log(show(scope.edge('invoice')));
  for (const key of ['customer', 'lines', '#secret', '<symbol tag>']) console.log(show(invoice.edge(key)));
  console.log(show(invoice.edge('lines').to.edge(1)));
  console.log(invoice.edge('__proto__').to.edge('get secret').to.type);

  const attachment = scope.edge('attachment').to;
  const [bytes, numbers] = ['bytes', 'numbers'].map((key) => sizeOf(attachment.edge(key).to));
  console.log('sizes:', bytes >= 3e6 && bytes < 3.001e6, numbers >= 8e5 && numbers < 1.3e6);

  const lastId = first.reduce((last, node) => (node.id % 2 === 1 ? Math.max(last, node.id) : last), 0);
  const oldIds = objects(first, 'Note').map((node) => node.id);
  kept.notes[1] = null;
  kept.notes[1] = new Note();
  const second = readGraph(await text(v8.getHeapSnapshot()));
  const notes = objects(second, 'Note').sort((a, b) => a.id - b.id);
  console.log(notes.map(({ id }) => (oldIds.includes(id) ? 'old' : id > lastId ? 'new' : 'reused')));
  console.log('whole at once:', JSON.parse(v8.getHeapSnapshot().read()).nodes.length > 0);

  console.log(failureOf(() => v8.writeHeapSnapshot('missing/folder')));
  console.log(failureOf(() => v8.writeHeapSnapshot(1)));
  console.log(failureOf(() => v8.getHeapSnapshot(null)));
  console.log(failureOf(() => v8.setHeapSnapshotNearHeapLimit(0)));
  console.log(v8.getCppHeapStatistics('brief').detail_level, failureOf(() => v8.getCppHeapStatistics('all')));
  fs.rmSync(folder, { recursive: true });
}
main();
