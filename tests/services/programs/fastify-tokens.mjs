// Fills the pool with key derivations.
import Fastify from 'fastify';
import { scrypt } from 'node:crypto';
import { db, redis } from './stores.cjs';

function deriveKey(secret, salt) {
  return new Promise((resolve, reject) => {
    scrypt(secret, salt, 32, (error, key) => (error ? reject(error) : resolve(key)));
  });
}

const app = Fastify();
app.post('/tokens', async (request) => {
  const { rows } = await db.query('select email from users where id = $1', [request.body.id]);
  const token = (await deriveKey(request.body.password, rows[0].email)).toString('hex');
  await redis.set(`token:${token}`, request.body.id, 'EX', 60);
  return { token };
});
await app.listen({ port: 0, host: '127.0.0.1' });
console.log(`${app.server.address().port}`);
