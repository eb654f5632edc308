// Serves many requests, of which a tenth throw or are reset, and reports whether memory stays flat.
//
//   node bench/soak.cjs target/release/coil [requests]
//
// The load comes from the runtime that runs this file, and the server runs on the one that is named.
// The exit status is 1 if memory grew or a request went wrong.

const { spawn } = require('node:child_process');
const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');

const CLIENTS = 16;
const SAMPLES = 20;
/** The last quarter may use so much more than the second, the first being left for warming up. */
const TOLERATED_GROWTH = 1.1;
const TIME_LIMIT_MS = 20 * 60 * 1000;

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

async function sampleMemory(target, total) {
  const samples = [];
  let sent = 0;
  for (let sample = 1; sample <= SAMPLES; sample++) {
    const client = async () => {
      while (sent < (total * sample) / SAMPLES) await send(target, sent++);
    };
    await Promise.all(Array.from({ length: CLIENTS }, client));
    samples.push((await call(target, '/memory', 200)) / 2 ** 20);
    console.log(`${`${sent}`.padStart(9)} requests  ${samples.at(-1).toFixed(1)} MiB`);
  }
  return samples;
}

async function soak(runtime, total) {
  const server = spawn(runtime, [__filename, '--serve'], { stdio: ['ignore', 'pipe', 'inherit'] });
  process.on('exit', () => server.kill());
  server.on('exit', (code, signal) => {
    throw new Error(`the server ended early (${code ?? signal})`);
  });
  setTimeout(() => {
    throw new Error('the soak ran out of time');
  }, TIME_LIMIT_MS);

  const port = Number(await once(server.stdout, 'data'));
  const samples = await sampleMemory(
    { host: '127.0.0.1', port, agent: new http.Agent({ keepAlive: true }) },
    total,
  );
  const peakOfQuarter = (index) =>
    Math.max(...samples.slice((index * SAMPLES) / 4, ((index + 1) * SAMPLES) / 4));
  const growth = peakOfQuarter(3) / peakOfQuarter(1);
  const isFlat = growth <= TOLERATED_GROWTH;
  console.log(
    `memory ${isFlat ? 'is flat' : 'grows'}: the last quarter peaks at ${growth.toFixed(2)} of the second`,
  );
  process.exit(isFlat ? 0 : 1);
}

const [runtime, count = '1000000'] = process.argv.slice(2);
if (runtime === '--serve') {
  serve();
} else if (runtime && Number.isInteger(Number(count)) && count >= SAMPLES) {
  soak(runtime, Number(count));
} else {
  console.error(`usage: node bench/soak.cjs RUNTIME [requests, at least ${SAMPLES}]`);
  process.exitCode = 2;
}
