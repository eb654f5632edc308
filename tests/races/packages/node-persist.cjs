// node-persist issue 108: getItem reads a file that setItem has emptied and not yet filled.
// MENDED=1 waits for setItem.
const { callbackify } = require('node:util');
const { create } = require('node-persist');
const t = require('./lib/common.cjs');

const storage = create({ dir: t.folder() });
storage.init().then(() =>
  t.overlap(
    callbackify(() => storage.setItem('theme', 'dark')),
    callbackify(() => storage.getItem('theme').catch(() => t.fail('not a valid storage file'))),
  ),
);
