// Keeps an audit trail in memory that nothing trims.
const express = require('express');
const { db, redis } = require('./stores.cjs');

const trail = [];

function recordAudit(req, rows) {
  trail.push({ at: new Date(), url: req.url, before: rows.map((row) => ({ ...row, note: `seen ${row.name} `.repeat(20) })) });
}

const app = express();
app.get('/products/:id', async (req, res) => {
  const [{ rows }] = await Promise.all([db.query('select * from products limit 100'), redis.incr('views')]);
  recordAudit(req, rows);
  res.json(rows[req.params.id % rows.length]);
});
const server = app.listen(0, '127.0.0.1', () => console.log(`${server.address().port}`));
