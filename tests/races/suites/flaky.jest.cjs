const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { loadAll } = require('./store.cjs');

test('loads the parts in order', async () => {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'store-'));
  for (const name of ['a', 'b']) fs.writeFileSync(path.join(folder, name), name);
  const parts = await loadAll(folder, ['a', 'b']).finally(() => fs.rmSync(folder, { recursive: true }));
  expect(parts.join()).toBe('a,b');
});
