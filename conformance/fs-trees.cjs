// Making, listing, matching, copying and removing folders, with spaces and accents in their names.
const fs = require('node:fs');
const path = require('node:path');
const codeOf = (act) => { try { return act(); } catch (error) { return error.code; } };
const root = fs.mkdtempSync(path.join(require('node:os').tmpdir(), 'coil-'));
process.chdir(root);

console.log(fs.mkdirSync('src/é b/c', { recursive: true }), fs.mkdirSync('src', { recursive: true }));
for (const file of ['src/a.js', 'src/.hidden.js', 'src/é b/c/d.js', 'src/é b/e.txt']) fs.writeFileSync(file, file);
fs.symlinkSync('a.js', 'src/link');
console.log(fs.readdirSync('src', { recursive: true }).sort());
console.log(fs.readdirSync('src', { withFileTypes: true }).map((it) => `${it.parentPath}:${it.name}:${it.isSymbolicLink()}`));
console.log(fs.globSync('**/*.js').sort(), fs.globSync('src/*', { exclude: ['**/*.js'] }).sort());
console.log(path.relative(root, fs.realpathSync('src/é b/../link')), fs.statSync('none', { throwIfNoEntry: false }));

fs.cpSync('src', 'copy', { recursive: true, verbatimSymlinks: true, filter: (from) => !from.endsWith('.txt') });
console.log(fs.readdirSync('copy', { recursive: true }).sort(), fs.readlinkSync('copy/link'));
console.log(codeOf(() => fs.cpSync('src', 'src/inner', { recursive: true })), codeOf(() => fs.cpSync('src', 'other')));
console.log(codeOf(() => fs.rmSync('copy')), codeOf(() => fs.rmdirSync('copy')), codeOf(() => fs.statSync('a\0b')));

(async () => {
  const names = [];
  for await (const entry of await fs.promises.opendir('src/é b', { recursive: true, bufferSize: 1 })) names.push(entry.name);
  console.log(names.sort());
  await fs.promises.rm(root, { recursive: true });
  console.log(fs.existsSync(root));
})();
