// Hono on its Node adapter: routes, middleware, validation with zod, and a streamed reply.
import { createAdaptorServer } from '@hono/node-server';
import { Hono } from 'hono';
import { etag } from 'hono/etag';
import { streamText } from 'hono/streaming';
import { z } from 'zod';
import { originOf } from '../support/index.cjs';

const Note = z.object({ title: z.string().min(1), tags: z.array(z.enum(['home', 'work'])).default([]) });
const notes = [];
const app = new Hono()
  .use('/notes/*', etag())
  .post('/notes', async (c) => {
    const { data, error } = Note.safeParse(await c.req.json());
    return error ? c.json(z.flattenError(error).fieldErrors, 422) : c.json({ id: notes.push(data) }, 201);
  })
  .get('/notes/:id', (c) => (notes[c.req.param('id') - 1] ? c.json(notes[c.req.param('id') - 1]) : c.notFound()))
  .get('/export', (c) => streamText(c, async (stream) => {
    for (const { title } of notes) await stream.writeln(title);
  }));
const server = createAdaptorServer(app);
const origin = await originOf(server);

async function call(path, options) {
  const response = await fetch(origin + path, options);
  console.log(path, response.status, response.headers.get('content-type'), JSON.stringify(await response.text()));
  return response;
}
for (const note of [{ title: 'Buy crème', tags: ['home'] }, { title: 'Ship it' }, { title: '', tags: ['play'] }]) {
  await call('/notes', { method: 'POST', body: JSON.stringify(note) });
}
const { headers } = await call('/notes/1');
await call('/notes/1', { headers: { 'if-none-match': headers.get('etag') } });
await call('/notes/9');
await call('/export');
server.close();
