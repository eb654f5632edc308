// pg against PostgreSQL, over TLS with a SCRAM password: types, transactions, a pool and notifications.
const { once } = require('node:events');
const fs = require('node:fs');
const { Pool } = require('pg');

async function main() {
  const pool = new Pool({ ssl: { ca: fs.readFileSync(process.env.PGSSLROOTCERT) }, max: 3 });
  const client = await pool.connect();
  console.log((await client.query('select ssl from pg_stat_ssl where pid = pg_backend_pid()')).rows);
  await client.query('create temporary table account (name text primary key, cents int check (cents >= 0), about jsonb, photo bytea, since timestamptz)');
  await client.query('insert into account values ($1, $2, $3, $4, $5)', ['Zoë', 100, { tags: ['a'] }, Buffer.from([0, 255]), new Date(0)]);
  await client.query('begin');
  await client.query('update account set cents = cents - 500').catch((error) => console.log(error.code, error.constraint));
  await client.query('rollback');
  console.log((await client.query('select * from account')).rows);

  await client.query('listen paid');
  const [[{ payload }]] = await Promise.all([once(client, 'notification'), pool.query("notify paid, 'invoice 7'")]);
  console.log(payload);
  client.release();

  const results = await Promise.all([1, 10, 100, 5000].map((count) => pool.query('select generate_series(1, $1::int)', [count])));
  console.log(results.map(({ rowCount }) => rowCount));
  await pool.end();
}
main();
