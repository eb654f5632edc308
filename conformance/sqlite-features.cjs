// Functions, aggregates, sessions, templates, limits, images and backups.
process.removeAllListeners('warning');
const { mkdtempSync, rmSync } = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');
const { backup, constants, DatabaseSync } = require('node:sqlite');

function show(label, run) {
  try {
    console.log(label, JSON.stringify(run(), (_, value) => (typeof value === 'bigint' ? `${value}n` : value)));
  } catch (error) {
    console.log(label, error.name, error.code, error.errcode, error.message);
  }
}

function orders(path = ':memory:', options = {}) {
  const db = new DatabaseSync(path, options);
  db.exec('CREATE TABLE orders (id INTEGER PRIMARY KEY, buyer TEXT, total REAL)');
  return db;
}

const db = orders();
const session = db.createSession();
const sql = db.createTagStore(2);
for (const [buyer, total] of [['Zoë', 5], ['Ann\0e', 7], ['Zoë', 11]]) {
  sql.run`INSERT INTO orders (buyer, total) VALUES (${buyer}, ${total})`;
}
show('template', () => [sql.all`SELECT buyer FROM orders`, sql.get`SELECT ${1n}`, sql.size, sql.capacity]);
show('object in a template', () => sql.get`SELECT ${{}}`);
show('odd names', () => Object.entries(db.prepare('SELECT 1 "__proto__", 2 "0", 3 a, 4 a').get()));
show('arrays', () => db.prepare('SELECT id, total FROM orders', { returnArrays: true, readBigInts: true }).all());
show('columns', () => db.prepare('SELECT buyer AS who, 1 FROM orders').columns());
show('clashing names', () => db.prepare('SELECT :a, $a').get({ a: 1 }));
show('too many values', () => db.prepare('SELECT ?').get(1, 2));
show('no statement', () => db.prepare('-- nothing').all());
show('mathematics', () => db.prepare("SELECT sqrt(16) a, json_extract('[7]', '$[0]') b").get());

const everything = db.prepare('SELECT * FROM orders LIMIT 1');
everything.get();
db.exec('ALTER TABLE orders RENAME COLUMN buyer TO who');
show('after a change of schema', () => everything.get());
db.exec('ALTER TABLE orders RENAME COLUMN who TO buyer');
show('iterator cut short', () => {
  const rows = everything.iterate();
  everything.get();
  return rows.next();
});

db.function('shout', (text) => text.toUpperCase());
db.function('echo', { varargs: true, useBigIntArguments: true }, (...values) => values.map((it) => typeof it).join());
db.function('promise', async () => 1);
db.function('orders', () => db.prepare('SELECT count(*) n FROM orders').get().n);
db.aggregate('running', {
  start: () => ({ sum: 0 }),
  step: ({ sum }, value) => ({ sum: sum + value }),
  inverse: ({ sum }, value) => ({ sum: sum - value }),
  result: ({ sum }) => sum,
});
show('functions', () => db.prepare("SELECT shout('ß') a, echo(1, 1.5, '', x'', NULL) b, orders() c").get());
show('function that throws', () => db.prepare('SELECT shout(NULL)').get());
show('asynchronous function', () => db.prepare('SELECT promise()').get());
show('groups', () => db.prepare('SELECT buyer, running(total) sum FROM orders GROUP BY buyer').all());
show('window', () => db.prepare('SELECT running(total) OVER (ROWS 1 PRECEDING) sum FROM orders').all());
show('no rows', () => db.prepare('SELECT running(total) sum FROM orders WHERE 0').get());

const replica = orders();
const changes = session.changeset();
show('apply', () => [replica.applyChangeset(changes), replica.prepare('SELECT count(*) n FROM orders').get()]);
show('conflict', () => replica.applyChangeset(changes));
show('conflict omitted', () => replica.applyChangeset(changes, { onConflict: () => constants.SQLITE_CHANGESET_OMIT }));
show('filtered', () => replica.applyChangeset(changes, { filter: (table) => table !== 'orders' }));

replica.setAuthorizer((action, _, column) =>
  action === constants.SQLITE_READ && column === 'total' ? constants.SQLITE_IGNORE : constants.SQLITE_OK,
);
show('hidden column', () => replica.prepare('SELECT id, total FROM orders').get());
replica.limits.column = 1;
show('limit', () => replica.prepare('SELECT 1, 2').get());

const copy = new DatabaseSync(':memory:');
const earlier = copy.prepare('SELECT 1');
copy.deserialize(db.serialize());
show('image', () => copy.prepare('SELECT sum(total) sum FROM orders').get());
show('statement from before the image', () => earlier.get());

const folder = mkdtempSync(join(tmpdir(), 'crème brûlée '));
const file = join(folder, 'copy.db');
backup(db, file, { rate: 1, progress: console.log }).then((pages) => {
  const saved = new DatabaseSync(file, { readOnly: true });
  show('backup', () => [pages, saved.location() === file, saved.prepare('SELECT count(*) n FROM orders').get()]);
  show('read only', () => saved.exec('DELETE FROM orders'));
  saved.close();
  rmSync(folder, { recursive: true });
});
