// Healthy: makes its calls together, and hashes on the pool.
const express = require('express');
const { promisify } = require('node:util');
const { db, redis } = require('./stores.cjs');

const pbkdf2 = promisify(require('node:crypto').pbkdf2);
const count = async (table) => (await db.query(`select count(*) from ${table}`)).rows[0].count;

async function summarize(id) {
  const counts = Promise.all(['users', 'orders', 'items', 'products'].map(count));
  const [totals, visits, key] = await Promise.all([counts, redis.incr(`seen:${id}`), pbkdf2(id, 'salt', 2000, 16, 'sha256')]);
  return { totals, visits, key: key.toString('hex') };
}

const app = express();
app.get('/dashboard/:id', async (req, res) => res.json(await summarize(req.params.id)));
const server = app.listen(0, '127.0.0.1', () => console.log(`${server.address().port}`));
