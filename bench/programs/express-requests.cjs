// Express with middleware and twenty routers, answering a raw client in the same process, on loopback.
const express = require('express');
const { connect } = require('node:net');
const digest = (text) => require('node:crypto').createHash('sha1').update(text).digest('hex').slice(0, 16);
const app = express()
  .use(express.json())
  .use((request, response, next) => {
    response.set('x-trace', request.get('x-trace'));
    next();
  });
for (let at = 0; at < 20; at++)
  app.use(
    `/api/r${at}`,
    express
      .Router()
      .get('/:id', (request, response) =>
        response.json({ id: request.params.id, query: request.query, end: '~' }),
      )
      .post('/', (request, response) => response.status(201).json({ ...request.body, end: '~' })),
  );
const requestFor = (n) => {
  const head = `HTTP/1.1\r\nHost: localhost\r\nAccept: application/json\r\nX-Trace: ${n}\r\n`,
    body = JSON.stringify({ n, tags: ['a', 'b'] });
  return n % 4
    ? `GET /api/r${n % 20}/${n}?page=2&sort=name ${head}\r\n`
    : `POST /api/r${n % 20} ${head}Content-Type: application/json\r\nContent-Length: ${body.length}\r\n\r\n${body}`;
};
const server = app.listen(0, '127.0.0.1', () => {
  const client = connect(server.address().port, '127.0.0.1').setEncoding('latin1').setNoDelay();
  let sent = 0,
    pending = '',
    bodies = '';
  client.on('data', (chunk) => {
    pending += chunk;
    if (!pending.endsWith('"~"}')) return;
    bodies += pending.slice(pending.indexOf('\r\n\r\n'));
    pending = '';
    if (sent < 4000) return void client.write(requestFor(sent++));
    console.log('express-requests', digest(bodies));
    client.end();
    server.close();
  });
  client.write(requestFor(sent++));
});
