// Healthy: a cache in memory fills, and then drops its oldest entry.
import Fastify from 'fastify';
import { db, redis } from './stores.cjs';

const recent = new Map();

function remember(key, user) {
  recent.set(key, Array.from({ length: 200 }, (_, day) => ({ day, name: user.name })));
  if (recent.size > 25) recent.delete(recent.keys().next().value);
}

const app = Fastify();
app.get('/profiles/:id', async (request) => {
  const [{ rows }] = await Promise.all([db.query('select * from users where id = $1', [request.params.id]), redis.incr('views')]);
  remember(request.id, rows[0]);
  return rows[0];
});
await app.listen({ port: 0, host: '127.0.0.1' });
console.log(`${app.server.address().port}`);
