// A log that cannot be reopened reports it, and goes on in its old file.
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'reopen-'));
const dest = path.join(folder, 'log');
const log = new fs.Utf8Stream({ dest, sync: true });
log.on('error', (error) => console.log('emitted', error.code));
log.write('before\n');
try {
  log.reopen(path.join(folder, 'missing', 'log'));
} catch (error) {
  console.log('threw', error.code);
}
setImmediate(() => {
  log.write('after\n');
  console.log(fs.readFileSync(dest, 'utf8'));
  setImmediate(() => {
    log.reopen(dest);
    log.once('drain', () => {
      console.log('drained after a reopen that worked');
      log.on('close', () => fs.rmSync(folder, { recursive: true })).end();
    });
  });
});
