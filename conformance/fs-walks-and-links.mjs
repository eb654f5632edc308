// How far glob and recursive readdir go through symbolic links, and in what order.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';

const top = fs.mkdtempSync(path.join(os.tmpdir(), 'walks-'));
process.chdir(top);
for (const file of ['app/a/x.md', 'app/b/deep/y.md', 'other/f.md', 'other/in/g.md', 'ring/inner/r.md']) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, '');
}
fs.symlinkSync('../other', 'app/link');
fs.symlinkSync('nowhere', 'app/dead');
fs.symlinkSync('..', 'ring/inner/up');
fs.symlinkSync('self', 'ring/self');

const patterns = `app/**/*.md app/*/*.md app/link/*.md app/link/** app/** app/**/ app/**/* app/*/ app/link/ */link/*
  **/link/* **/*.md ./app/**/*.md {app,other}/*/* ring/** ring/**/*.md ring/*/*/*`;
for (const pattern of patterns.split(/\s+/)) {
  for (const followSymlinks of [false, true]) {
    const found = fs.globSync(pattern, { followSymlinks });
    const others = [
      await promisify(fs.glob)(pattern, { followSymlinks }),
      await Array.fromAsync(fs.promises.glob(pattern, { followSymlinks })),
    ];
    const agree = others.every((other) => `${other.sort()}` === `${found.toSorted()}`);
    console.log(pattern, followSymlinks ? 'following:' : 'plain:', found.join(' '), agree);
  }
}

const forms = { sync: fs.readdirSync, callback: promisify(fs.readdir), promise: fs.promises.readdir };
for (const [form, readdir] of Object.entries(forms)) {
  for (const withFileTypes of [false, true]) {
    const options = { recursive: true, withFileTypes };
    const names = (await readdir('app', options)).map((entry) => entry.name ?? entry);
    if (form === 'callback') names.sort();
    console.log(form, withFileTypes, names.join(' '), (await readdir('ring', options)).length);
  }
}
fs.rmSync(top, { recursive: true });
