// Healthy: validates a body, and writes it in a transaction.
import Fastify from 'fastify';
import { db, redis } from './stores.cjs';

async function saveNote({ id, password }) {
  const client = await db.connect();
  try {
    await client.query('begin');
    const { rows } = await client.query('insert into notes (user_id, body) values ($1, $2) returning id', [id, password]);
    await client.query('commit');
    return rows[0];
  } finally {
    client.release();
  }
}

const body = { type: 'object', required: ['id'], properties: { id: { type: 'integer' }, password: { type: 'string' } } };
const response = { 200: { type: 'object', properties: { id: { type: 'integer' } } } };
const app = Fastify();
app.post('/notes', { schema: { body, response } }, async (request) => {
  const note = await saveNote(request.body);
  await redis.publish('notes', note.id);
  return note;
});
await app.listen({ port: 0, host: '127.0.0.1' });
console.log(`${app.server.address().port}`);
