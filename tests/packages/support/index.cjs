const { once } = require('node:events');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

/** Makes a folder with `files` in it, which goes when the process exits. */
exports.scratchFolder = (files = {}) => {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'coil café '));
  process.on('exit', () => fs.rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), content);
  }
  return folder;
};

/** Starts an HTTP server on loopback, and gives its origin. */
exports.originOf = async (server) => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${server.address().port}`;
};
