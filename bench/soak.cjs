// Serves many requests, of which a tenth throw or are reset, and reports whether memory stays flat.
//
//   node bench/soak.cjs target/release/coil [requests]
//
// The load comes from the runtime that runs this file, and the server runs on the one that is named.
// The exit status is 1 if memory grew or a request went wrong.

const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');
const { runSoak } = require('./soak-driver.cjs');

const CLIENTS = 16;

function serve() {
  const server = http.createServer((request, response) => {
    if (request.url === '/memory') response.end(`${process.memoryUsage.rss()}`);
    else if (request.url === '/throw') throw Object.assign(new Error('on purpose'), { response });
    else if (request.method === 'POST') request.pipe(response);
    else response.setHeader('Content-Type', 'text/plain').end(`hello ${request.headers.host}\n`);
  });
  process.on('uncaughtException', (error) => {
    if (!error.response) throw error;
    error.response.writeHead(500).end();
  });
  server.listen(0, '127.0.0.1', () => console.log(`${server.address().port}`));
}

async function call(target, path, expectedStatus, body) {
  const request = http.request({ ...target, path, method: body ? 'POST' : 'GET' }).end(body);
  const [response] = await once(request, 'response');
  const text = (await response.toArray()).join('');
  if (response.statusCode !== expectedStatus) throw new Error(`${path} gave status ${response.statusCode}`);
  return text;
}

/** Resets the connection once the server is in the middle of echoing an upload. */
async function reset({ host, port }) {
  const socket = net.connect(port, host);
  socket.write('POST / HTTP/1.1\r\nHost: soak\r\nContent-Length: 100\r\n\r\nhalf');
  await once(socket, 'data');
  socket.resetAndDestroy();
}

function send(target, index) {
  if (index % 20 === 0) return call(target, '/throw', 500);
  if (index % 20 === 10) return reset(target);
  return call(target, '/', 200, index % 4 === 1 ? 'a small upload' : undefined);
}

function connect(port) {
  const target = { host: '127.0.0.1', port, agent: new http.Agent({ keepAlive: true }) };
  return {
    clients: Array(CLIENTS).fill((index) => send(target, index)),
    readMemory: () => call(target, '/memory', 200),
  };
}

runSoak({ file: __filename, unit: 'requests', serve, connect });
