// What the jobs share. Every server here is on loopback.
const { execFileSync, spawnSync } = require('node:child_process');
const { hash } = require('node:crypto');
const { EventEmitter, once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const path = require('node:path');
const { PassThrough } = require('node:stream');
const { buffer, text } = require('node:stream/consumers');
const { scratchFolder } = require('../support/index.cjs');

const modules = path.join(__dirname, 'node_modules');

/** Makes a temporary folder with `files`, which sees the packages, and moves into it. */
function enter(files = {}) {
  const folder = fs.realpathSync(scratchFolder(files));
  fs.symlinkSync(modules, path.join(folder, 'node_modules'));
  process.chdir(folder);
  return folder;
}

async function portOf(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
}

/** Takes a server or a request listener, and gives its origin. */
const serve = async (server) =>
  `http://127.0.0.1:${await portOf(typeof server === 'function' ? http.createServer(server) : server)}`;

/** A listener that answers with the request's method, path and body. */
async function echo(request, response) {
  const body = await text(request);
  response.setHeader('content-type', 'application/json');
  response.end(JSON.stringify({ method: request.method, url: request.url, body }));
}

/** A service that keeps its requests in `seen`. `reply` is the body of each answer, or a function that gives it. */
async function mock(reply = {}, headers = {}) {
  const seen = [];
  const arrivals = new EventEmitter();
  const origin = await serve(async (request, response) => {
    const bytes = await buffer(request);
    const plain = request.headers['content-encoding'] === 'gzip' ? require('node:zlib').gunzipSync(bytes) : bytes;
    const entry = { line: `${request.method} ${request.url}`, headers: request.headers, bytes: plain, body: `${plain}` };
    seen.push(entry);
    const body = typeof reply === 'function' ? reply(entry, response) : reply;
    for (const pair of Object.entries({ 'content-type': 'application/json', ...headers })) response.setHeader(...pair);
    response.end(typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body));
    arrivals.emit('request');
  });
  async function waitFor(pattern) {
    const matches = ({ line, body }) => pattern.test(`${line} ${body}`);
    while (!seen.some(matches)) await once(arrivals, 'request');
    return seen.find(matches);
  }
  return { origin, port: Number(new URL(origin).port), seen, waitFor };
}

/** Gives the status and the text of the answer. With a `body`, it posts that as JSON. */
async function ask(url, body, headers = {}) {
  const init = body && { method: 'POST', body: JSON.stringify(body) };
  const response = await fetch(url, { ...init, headers: { 'content-type': 'application/json', ...headers } });
  return [response.status, await response.text()];
}

/** Runs a script of a package on this runtime. */
function command(script, ...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [path.join(modules, script), ...args], { encoding: 'utf8' });
  process.stderr.write(stderr);
  return { status, stdout, stderr };
}

/** A self-signed certificate for 127.0.0.1, and its key. */
function certificate() {
  const words = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -keyout -';
  const pem = execFileSync('openssl', words.split(' '), { encoding: 'utf8', stdio: 'pipe' });
  return { key: pem, cert: pem };
}

/** A writable stream that keeps what it is given in `text`. */
function sink() {
  const stream = Object.assign(new PassThrough(), { text: '' });
  return stream.on('data', (chunk) => (stream.text += chunk));
}

module.exports = {
  ask, buffer, certificate, command, echo, enter, mock, once, portOf, serve, sink, text,
  called: (start) => new Promise((resolve, reject) => start((error, value) => (error ? reject(error) : resolve(value)))),
  digest: (data) => hash('sha1', data).slice(0, 10),
  read: (file) => fs.readFileSync(file, 'utf8'),
  sleep: require('node:timers/promises').setTimeout,
};
