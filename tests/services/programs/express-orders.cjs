// Fetches the items of each order with a query of its own.
const express = require('express');
const { db, redis } = require('./stores.cjs');

const repository = {
  async recentOrders() {
    return (await db.query('select * from orders order by id desc limit 40')).rows;
  },
  async itemsOf(order) {
    return (await db.query('select * from items where order_id = $1', [order.id])).rows;
  },
};

async function listOrders() {
  const orders = await repository.recentOrders();
  for (const order of orders) order.items = await repository.itemsOf(order);
  return orders;
}

async function countVisit(req, _res, next) {
  await redis.incr(`visits:${req.path}`);
  next();
}

const app = express().use(countVisit);
app.get('/health', (_req, res) => res.send('ok'));
app.get('/orders', async (_req, res) => res.json(await listOrders()));
const server = app.listen(0, '127.0.0.1', () => console.log(`${server.address().port}`));
