// A build folder is copied with fs-extra, searched with glob, watched with chokidar and removed with rimraf.
import { once } from 'node:events';
import chokidar from 'chokidar';
import fs from 'fs-extra';
import { glob, globSync } from 'glob';
import { rimraf } from 'rimraf';
import { scratchFolder } from '../support/index.cjs';

const cwd = scratchFolder({ 'src/a.js': 'a', 'src/deep/b.ts': 'b', 'src/deep/b.test.ts': 't', 'src/.hidden.js': 'h' });
await fs.ensureSymlink(`${cwd}/src/a.js`, `${cwd}/src/link.js`);
await fs.copy(`${cwd}/src`, `${cwd}/out`, { filter: (path) => !path.includes('.test.'), dereference: true });
await fs.outputJson(`${cwd}/out/meta/build.json`, { ok: true });
await fs.move(`${cwd}/out/a.js`, `${cwd}/out/main/index.js`);
console.log((await glob('out/**/*.{js,ts,json}', { cwd })).sort(), await fs.readJson(`${cwd}/out/meta/build.json`));

const watcher = chokidar.watch('src', { cwd, ignoreInitial: true });
await once(watcher, 'ready');
for (const [event, change] of [
  ['add', () => fs.writeFile(`${cwd}/src/deep/new.js`, '')],
  ['change', () => fs.appendFile(`${cwd}/src/deep/b.ts`, 'more')],
  ['unlink', () => fs.remove(`${cwd}/src/deep/b.test.ts`)],
]) console.log(event, (await Promise.all([once(watcher, event), change()]))[0][0]);
await watcher.close();

await rimraf(`${cwd}/out`);
console.log(globSync('*', { cwd, mark: true }));
