// Looks for duplicates by comparing every pair.
import Fastify from 'fastify';
import { db, redis } from './stores.cjs';

function findDuplicates(users) {
  return users.filter((user, at) => users.findIndex((other) => other.email.toLowerCase() === user.email.toLowerCase()) !== at);
}

const app = Fastify();
app.get('/duplicates', async () => {
  const { rows } = await db.query('select id, email from users');
  const duplicates = findDuplicates(rows);
  await redis.set('duplicates', duplicates.length);
  return duplicates;
});
await app.listen({ port: 0, host: '127.0.0.1' });
console.log(`${app.server.address().port}`);
