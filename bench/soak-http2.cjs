// Serves many streams on a few long HTTP/2 connections, of which a tenth are reset, and reports whether memory
// stays flat.
//
//   node bench/soak-http2.cjs target/release/coil [streams]
//
// The load comes from the runtime that runs this file, and the server runs on the one that is named.
// The exit status is 1 if memory grew or a stream went wrong.

const { spawn } = require('node:child_process');
const { once } = require('node:events');
const http2 = require('node:http2');

const CONNECTIONS = 4;
const STREAMS_PER_CONNECTION = 16;
const SAMPLES = 20;
/** The last quarter may use so much more than the second, the first being left for warming up. */
const TOLERATED_GROWTH = 1.1;
const { NGHTTP2_CANCEL } = http2.constants;

function serve() {
  // At this pace the clients' resets would be taken for an attack.
  const server = http2.createServer({ streamResetBurst: 1e9, streamResetRate: 1e6 }, (request, response) => {
    if (request.url === '/memory') response.end(`${process.memoryUsage.rss()}`);
    else if (request.url === '/reset') request.stream.close(NGHTTP2_CANCEL);
    else if (request.method === 'POST') request.pipe(response);
    else response.end(`hello ${request.authority}\n`);
  });
  server.listen(0, '127.0.0.1', () => console.log(`${server.address().port}`));
}

async function call(session, path, body) {
  const stream = session.request({ ':path': path, ':method': body ? 'POST' : 'GET' }).end(body);
  const [headers] = await once(stream, 'response');
  if (headers[':status'] !== 200) throw new Error(`${path} gave status ${headers[':status']}`);
  return (await stream.toArray()).join('');
}

/** Resets the stream once the server is in the middle of echoing an upload. */
async function resetByClient(session) {
  const stopper = new AbortController();
  const stream = session.request({ ':method': 'POST' }, { signal: stopper.signal });
  stream.write('half');
  await once(stream, 'data');
  stopper.abort();
  await once(stream, 'error');
}

async function resetByServer(session) {
  const stream = session.request({ ':path': '/reset' });
  await once(stream, 'close');
  if (stream.rstCode !== NGHTTP2_CANCEL) throw new Error(`a stream closed with code ${stream.rstCode}`);
}

function send(session, index) {
  if (index % 20 === 0) return resetByClient(session);
  if (index % 20 === 10) return resetByServer(session);
  return call(session, '/', index % 4 === 1 ? 'a small upload' : undefined);
}

async function sampleMemory(sessions, total) {
  const samples = [];
  let sent = 0;
  for (let sample = 1; sample <= SAMPLES; sample++) {
    const client = async (session) => {
      while (sent < (total * sample) / SAMPLES) await send(session, sent++);
    };
    await Promise.all(sessions.flatMap((session) => Array(STREAMS_PER_CONNECTION).fill(session)).map(client));
    samples.push((await call(sessions[0], '/memory')) / 2 ** 20);
    console.log(`${`${sent}`.padStart(9)} streams  ${samples.at(-1).toFixed(1)} MiB`);
  }
  return samples;
}

async function soak(runtime, total) {
  const server = spawn(runtime, [__filename, '--serve'], { stdio: ['ignore', 'pipe', 'inherit'] });
  process.on('exit', () => server.kill());
  server.on('exit', (code, signal) => {
    throw new Error(`the server ended early (${code ?? signal})`);
  });

  const origin = `http://127.0.0.1:${Number(await once(server.stdout, 'data'))}`;
  const samples = await sampleMemory(
    Array.from({ length: CONNECTIONS }, () => http2.connect(origin)),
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
  console.error(`usage: node bench/soak-http2.cjs RUNTIME [streams, at least ${SAMPLES}]`);
  process.exitCode = 2;
}
