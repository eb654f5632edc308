// Reads each price from the cache in turn.
import Fastify from 'fastify';
import { db, redis } from './stores.cjs';

async function priceCart(products) {
  let total = 0;
  for (const { id, price } of products) total += Number((await redis.get(`price:${id}`)) ?? price);
  return total;
}

const app = Fastify();
app.get('/carts/:id', async (request) => {
  const { rows } = await db.query('select id, price from products limit 60');
  return { cart: request.params.id, total: await priceCart(rows) };
});
await app.listen({ port: 0, host: '127.0.0.1' });
console.log(`${app.server.address().port}`);
