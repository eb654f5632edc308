// Resuming a session: by ticket, from a server's own store, through an agent, and across a cluster.
const cluster = require('node:cluster');
const { SSL_OP_NO_TICKET } = require('node:constants');
const { once } = require('node:events');
const https = require('node:https');
const { dial, identity, outcome, pem, serve } = require('./fixtures/tls/pki.cjs');

const report = (peer) => peer.end(peer.isSessionReused() ? 'resumed' : 'new');

async function visit(server, options) {
  let session;
  const said = await outcome(dial(server, options).on('session', (state) => (session = state)));
  return { said, session };
}

async function main() {
  for (const maxVersion of ['TLSv1.3', 'TLSv1.2']) {
    const server = await serve({ ...identity('good'), maxVersion }, report);
    const twin = await serve({ ...identity('good'), maxVersion, ticketKeys: server.getTicketKeys() }, report);
    const { said, session } = await visit(server);
    const again = async (where, state = session) => (await visit(where, { session: state })).said;
    console.log(maxVersion, said, await again(server), await again(twin), await again(server, Buffer.from('junk')));
    server.setTicketKeys(Buffer.alloc(48, 1));
    console.log('under other keys', await again(server));
  }

  const store = new Map();
  const storing = await serve({ ...identity('good'), maxVersion: 'TLSv1.2', secureOptions: SSL_OP_NO_TICKET }, report);
  storing.on('newSession', (id, state, done) => setTimeout(() => done(store.set(id.toString('hex'), state)), 20));
  storing.on('resumeSession', (id, reply) => setImmediate(reply, null, store.get(id.toString('hex'))));
  const { said, session } = await visit(storing);
  console.log('from a store', said, store.size, (await visit(storing, { session })).said);
  store.clear();
  console.log('forgotten', (await visit(storing, { session })).said);

  const web = https.createServer(identity('good'), (request, response) => response.end(`${request.socket.isSessionReused()}`));
  await once(web.listen(0, '127.0.0.1').unref(), 'listening');
  for (const maxCachedSessions of [100, 0]) {
    const agent = new https.Agent({ maxCachedSessions, ca: pem('root'), servername: 'localhost' });
    const get = async () => (await (await once(https.get({ ...web.address(), host: '127.0.0.1', agent }), 'response'))[0].toArray()).join('');
    console.log('an agent that keeps', maxCachedSessions, await get(), await get());
  }

  const workers = [cluster.fork(), cluster.fork()];
  const keys = await Promise.all(workers.map(async (worker) => (await once(worker, 'message'))[0]));
  console.log('workers share their keys', keys[0] === keys[1], keys[0].length);
  cluster.disconnect();
}

if (cluster.isPrimary) main();
else serve(identity('good')).then((server) => process.send(server.ref().getTicketKeys().toString('hex')));
