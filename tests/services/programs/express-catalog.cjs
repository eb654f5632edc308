// Healthy: reads through a cache.
const express = require('express');
const { db, redis } = require('./stores.cjs');

async function findProduct(id) {
  const cached = await redis.get(`product:${id}`);
  if (cached) return JSON.parse(cached);
  const { rows } = await db.query('select * from products where id = $1', [id]);
  await redis.set(`product:${id}`, JSON.stringify(rows[0]), 'EX', 5);
  return rows[0];
}

const app = express();
app.get('/products/:id', async (req, res) => res.json(await findProduct(req.params.id)));
const server = app.listen(0, '127.0.0.1', () => console.log(`${server.address().port}`));
