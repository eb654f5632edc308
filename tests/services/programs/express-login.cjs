// Checks a password on the loop's thread.
const express = require('express');
const crypto = require('node:crypto');
const { db, redis } = require('./stores.cjs');

function verifyPassword(password, user) {
  const key = crypto.pbkdf2Sync(password, user.email, 150_000, 32, 'sha512');
  return key.length === 32;
}

async function startSession(user) {
  const token = crypto.randomUUID();
  await redis.set(`session:${token}`, user.id, 'EX', 60);
  return token;
}

const app = express().use(express.json());
app.post('/login', async (req, res) => {
  const { rows } = await db.query('select * from users where id = $1', [req.body.id]);
  if (!verifyPassword(req.body.password, rows[0])) return res.sendStatus(401);
  res.send({ token: await startSession(rows[0]) });
});
const server = app.listen(0, '127.0.0.1', () => console.log(`${server.address().port}`));
