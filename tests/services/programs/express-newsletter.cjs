// Validates an address with a pattern that backtracks.
const express = require('express');
const { db, redis } = require('./stores.cjs');

const isEmail = (text) => /^([a-z0-9]+[._-]?)+@[a-z]+\.[a-z]+$/.test(text);

const app = express().use(express.json());
app.post('/subscribe', async (req, res) => {
  await redis.incr('attempts');
  if (!isEmail(req.body.email)) return res.json({ isSubscribed: false });
  const { rowCount } = await db.query('select 1 from users where email = $1', [req.body.email]);
  res.json({ isSubscribed: rowCount > 0 });
});
const server = app.listen(0, '127.0.0.1', () => console.log(`${server.address().port}`));
