// Node skips some of these checks for a resumed session, so this fails on it.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import https from 'node:https';
import { dial, greet, identity, listening, pem, serve } from './support.mjs';

const ca = pem('root');

async function sessionOf(server, options) {
  const socket = dial(server, options).resume();
  const [session] = await once(socket, 'session');
  socket.destroy();
  return session;
}

for (const maxVersion of ['TLSv1.3', 'TLSv1.2']) {
  const server = await serve({ ...identity('server'), maxVersion });
  const session = await sessionOf(server, { ca });
  assert.equal(await greet(server, { ca, session }), 'hello');
  assert.equal(await greet(server, { ca, session, servername: 'other.test' }), 'ERR_TLS_CERT_ALTNAME_INVALID');
  const unverified = await sessionOf(server, { rejectUnauthorized: false });
  assert.equal(await greet(server, { session: unverified }), 'UNABLE_TO_VERIFY_LEAF_SIGNATURE');

  const report = (peer) => peer.on('error', () => {}).write(`${peer.isSessionReused()} ${peer.authorized}`);
  const asking = { ...identity('server'), ca, maxVersion, requestCert: true, rejectUnauthorized: false };
  const lenient = await serve(asking, report);
  for (const [presented, expected] of [[identity('client'), 'true true'], [identity('self'), 'true false'], [{}, 'true false']]) {
    assert.equal(await greet(lenient, { ca, session: await sessionOf(lenient, { ca, ...presented }) }), expected);
  }
}

const web = await listening(https.createServer(identity('server'), (_, response) => response.end()));
const target = { port: web.address().port, host: '127.0.0.1', servername: 'localhost', agent: new https.Agent({ ca }) };
await (await once(https.get(target), 'response'))[0].toArray();
const pinned = https.get({ ...target, checkServerIdentity: () => new Error('not the pinned key') });
assert.equal((await once(pinned, 'error'))[0].message, 'not the pinned key');
