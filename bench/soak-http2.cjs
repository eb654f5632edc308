// Serves many streams on a few long HTTP/2 connections, of which a tenth are reset, and reports whether memory
// stays flat.
//
//   node bench/soak-http2.cjs target/release/coil [streams]
//
// The load comes from the runtime that runs this file, and the server runs on the one that is named.
// The exit status is 1 if memory grew or a stream went wrong.

const { once } = require('node:events');
const http2 = require('node:http2');
const { runSoak } = require('./soak-driver.cjs');

const CONNECTIONS = 4;
const STREAMS_PER_CONNECTION = 16;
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

function connect(port) {
  const sessions = Array.from({ length: CONNECTIONS }, () => http2.connect(`http://127.0.0.1:${port}`));
  return {
    clients: sessions.flatMap((session) =>
      Array(STREAMS_PER_CONNECTION).fill((index) => send(session, index)),
    ),
    readMemory: () => call(sessions[0], '/memory'),
  };
}

runSoak({ file: __filename, unit: 'streams', serve, connect });
