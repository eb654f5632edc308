// Caches under a key that never repeats.
import Fastify from 'fastify';
import { db, redis } from './stores.cjs';

const permissions = new Map();

function cachePermissions(key, user) {
  const grants = Array.from({ length: 300 }, (_, id) => ({ resource: `document:${id}`, owner: user.id, mayWrite: id % 2 === 0 }));
  permissions.set(key, grants);
  return grants;
}

const app = Fastify();
app.get('/me/:id', async (request) => {
  const { rows } = await db.query('select * from users where id = $1', [request.params.id]);
  const key = `${rows[0].id}:${request.id}`;
  const grants = permissions.get(key) ?? cachePermissions(key, rows[0]);
  return { grants: grants.length, visits: await redis.incr('visits') };
});
await app.listen({ port: 0, host: '127.0.0.1' });
console.log(`${app.server.address().port}`);
