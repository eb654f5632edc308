// A watcher reports a new file, also in a folder below, and stops holding the loop once it is closed.
import fs from 'node:fs';
import { once } from 'node:events';
import { tmpdir } from 'node:os';

const root = fs.mkdtempSync(`${tmpdir()}/coil-`);
fs.mkdirSync(`${root}/sub`);
for (const [options, file] of [[{}, 'é.txt'], [{ recursive: true }, 'sub/deep.txt']]) {
  const watcher = fs.watch(root, options);
  fs.closeSync(fs.openSync(`${root}/${file}`, 'w'));
  console.log(await once(watcher, 'change'));
  await Promise.all([once(watcher, 'close'), watcher.close()]);
}
try {
  fs.watch(`${root}/none`);
} catch (error) {
  console.log(error.code, error.syscall);
}
fs.rmSync(root, { recursive: true });
