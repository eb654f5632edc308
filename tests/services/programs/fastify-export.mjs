// Compresses a large export on the loop's thread.
import Fastify from 'fastify';
import { randomBytes } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { db, redis } from './stores.cjs';

const attachments = Buffer.from(randomBytes(1_500_000).toString('hex'));

const toCsv = (rows) => rows.map((row) => Object.values(row).join()).join('\n');

function packExport(csv) {
  return gzipSync(Buffer.concat([Buffer.from(csv), attachments]), { level: 9 });
}

const app = Fastify();
app.get('/export', async (_request, reply) => {
  const { rows } = await db.query('select * from users limit 50');
  const archive = packExport(toCsv(rows));
  await redis.set('export:size', archive.length);
  return reply.type('application/gzip').send(archive);
});
await app.listen({ port: 0, host: '127.0.0.1' });
console.log(`${app.server.address().port}`);
