// tough-cookie-filestore issue 3: each change starts a write of the whole jar, and two writes can mix.
// MENDED=1 makes the writes synchronous, as the report proposes.
const fs = require('node:fs');
const Store = require('tough-cookie-filestore');
const t = require('./lib/common.cjs');

if (t.mended) fs.writeFile = (file, text, done) => done(fs.writeFileSync(file, text));
const file = `${t.folderWith('jar.json')}/jar.json`;
const store = new Store(file);
t.overlap(
  (done) => store.putCookie({ domain: 'shop.test', path: '/', key: 'session', value: 'abc' }, done),
  (done) => store.removeCookies('shop.test', '', done),
  () => fs.readFileSync(file, 'utf8') === '{}',
);
