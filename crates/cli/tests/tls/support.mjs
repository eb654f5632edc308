// The scripts here run in the folder of the certificates that `tls.rs` makes. They pass on Node too, unless they say otherwise.
import { once } from 'node:events';
import fs from 'node:fs';
import tls from 'node:tls';

setTimeout(() => {
  throw new Error('The test is stuck');
}, 60_000).unref();

export const pem = (...names) => names.map((name) => fs.readFileSync(`${name}.pem`, 'utf8')).join('');

export const identity = (name, ...issuers) => ({ key: fs.readFileSync(`${name}.key`), cert: pem(name, ...issuers) });

export const echo = (socket) => socket.on('error', () => {}).pipe(socket);

export const readAll = async (stream) => Buffer.concat(await stream.toArray());

export async function listening(server) {
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return server;
}

export const serve = (options, onConnection = echo) => listening(tls.createServer(options, onConnection));

export const dial = (server, options) =>
  tls.connect({ port: server.address().port, host: '127.0.0.1', servername: 'localhost', ...options });

/** The reply to a greeting, or the code of the error, or the message of a failed write. */
export function greet(server, options) {
  const socket = dial(server, options);
  socket.write('hello');
  return new Promise((resolve) => {
    socket.on('data', (reply) => resolve(`${reply}`)).on('error', (error) => resolve(error.code === 'EPROTO' ? error.message : error.code));
    socket.on('close', () => resolve('closed'));
  }).finally(() => socket.destroy());
}
