// A blob reads its file late, and a handle that is lost is closed.
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const cwd = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'blob-')));
process.on('exit', () => fs.rmSync(cwd, { recursive: true }));
const run = (...args) => spawnSync(process.execPath, args, { cwd, encoding: 'utf8' });

console.log(run('--expose-gc', '--no-warnings', '-e', `fs.promises.open('.').then(({ fd }) => fd).then((fd) => {
  const timer = setInterval(gc, 5);
  process.once('warning', ({ message }) => {
    clearInterval(timer);
    fs.fstat(fd, (error) => console.log(message.replace(fd, 'N'), error.code));
  });
})`).stdout.trim());

(async () => {
  const file = path.join(cwd, 'text');
  fs.writeFileSync(file, 'abcdef');
  const blob = await fs.openAsBlob(file, { type: 'text/plain' });
  console.log(blob.size, blob.type, await new Blob(['<', blob.slice(1).slice(1, 3), '>']).text());
  console.log(await new Response(blob).text(), await new File([blob], 'name').text());
  fs.appendFileSync(file, 'g');
  console.log(await blob.text().catch((error) => error.name));
})();
