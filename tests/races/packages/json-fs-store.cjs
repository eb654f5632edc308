// json-fs-store issue 12: load reads a file that add has emptied and not yet filled.
// No release mends it, so MENDED=1 waits for add.
const fs = require('node:fs');
const createStore = require('json-fs-store');
const t = require('./lib/common.cjs');

const folder = t.folder();
fs.writeFileSync(`${folder}/ada.json`, '{"id":"ada","visits":1}');
const store = createStore(folder);
t.overlap(
  (done) => store.add({ id: 'ada', visits: 2 }, done),
  (done) => store.load('ada', (error) => done(error && 'load found no JSON')),
);
