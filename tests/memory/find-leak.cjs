// Loads the snapshots of planted.cjs with memlab, and checks that its dominators and paths lead to the leak.
const assert = require('node:assert');
const { config } = require('@memlab/core');
const { getFullHeapFromFile } = require('@memlab/heap-analysis');

config.muteConsole = true;

async function main() {
  const before = await getFullHeapFromFile('before.heapsnapshot');
  const after = await getFullHeapFromFile('after.heapsnapshot');

  const added = [];
  after.nodes.forEach((node) => {
    if (!before.getNodeById(node.id)) added.push(node);
  });
  const sessions = added.filter((node) => node.type === 'object' && node.name === 'Session');
  assert.equal(sessions.length, 50);
  for (const { retainedSize } of sessions) assert(retainedSize > 100_000 && retainedSize < 101_000, retainedSize);

  const heaviest = added.reduce((most, node) => (node.retainedSize > most.retainedSize ? node : most));
  assert.equal(heaviest.type, 'closure');
  const path = [];
  for (let edge = sessions[0].pathEdge; edge; edge = edge.fromNode.pathEdge) path.unshift(edge.name_or_index);
  assert.match(path.join(' '), /settings _events change \d+ context session$/);
  console.log(`memlab finds ${sessions.length} new sessions, held by ${path.join(' > ')}`);
}
main();
