// Shared by the drivers. Status 0: fine. 1: the race bit. 2: the loop emptied early. 3: still waiting at the limit.
const fs = require('fs'), os = require('os'), path = require('path');
exports.mended = process.env.MENDED === '1';
exports.load = name => require(name + (exports.mended ? '-ok' : '-bug'));
// How much later the second activity starts, in milliseconds.
exports.gap = Number(process.env.GAP || 25);
exports.folder = () => {
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'race-'));
  process.on('exit', () => fs.rmSync(dir, { recursive: true, force: true }));
  return dir;
};
exports.pass = () => { console.log('ok'); process.exit(0); };
exports.fail = why => { console.log('FAIL', why.code || why.message || why); process.exit(1); };
exports.begin = () => {
  process.exitCode = 2;
  setTimeout(() => { console.log('FAIL still waiting'); process.exit(3); }, Number(process.env.LIMIT || 2500)).unref();
};
exports.folderWith = (...files) => {
  const root = exports.folder();
  for (const file of files) {
    fs.mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
    fs.writeFileSync(path.join(root, file), '');
  }
  return root;
};
// Starts `second` a while after `first`, or with MENDED=1 once that is done. Each gets an error-first callback.
exports.overlap = (first, second, isRight = () => true) => {
  let left = 2;
  const done = (error) => {
    if (error) exports.fail(error);
    if (--left > 0) return exports.mended && second(done);
    return isRight() ? exports.pass() : exports.fail('wrong result');
  };
  exports.begin();
  first(done);
  if (!exports.mended) setTimeout(second, exports.gap, done);
};
// Serves a short text of three-byte characters, for `get` to fetch and check.
exports.serveText = (get) => {
  const text = '競合'.repeat(200);
  const server = require('node:http').createServer((_request, response) => response.end(text));
  const check = (received) => (received === text ? exports.pass() : exports.fail('the text is damaged'));
  server.listen(0, '127.0.0.1', () => get(`http://127.0.0.1:${server.address().port}/`, check));
  exports.begin();
};
