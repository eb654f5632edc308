import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import test from 'ava';
import { loadAll } from './store.cjs';

test('loads the parts in order', async (t) => {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'store-'));
  for (const name of ['a', 'b']) fs.writeFileSync(path.join(folder, name), name);
  const parts = await loadAll(folder, ['a', 'b']).finally(() => fs.rmSync(folder, { recursive: true }));
  t.is(parts.join(), 'a,b');
});
