// A service that leaks a session for each request, with a snapshot before and after 50 of them.
const { EventEmitter } = require('node:events');
const { createServer } = require('node:http');
const { writeHeapSnapshot } = require('node:v8');

const settings = new EventEmitter().setMaxListeners(0);

class Session {
  avatar = Buffer.alloc(100_000);
}

function openSession() {
  const session = new Session();
  settings.on('change', () => session);
}

const server = createServer((_, response) => response.end(openSession()));
server.listen(0, '127.0.0.1', async () => {
  async function request(count) {
    for (let sent = 0; sent < count; sent++) await (await fetch(`http://127.0.0.1:${server.address().port}`)).text();
  }
  await request(5);
  writeHeapSnapshot('before.heapsnapshot');
  await request(50);
  writeHeapSnapshot('after.heapsnapshot');
  server.close();
});
