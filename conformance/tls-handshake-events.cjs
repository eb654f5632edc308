// Pre-shared keys, OCSP stapling, key logging and renegotiation.
const { SSL_OP_NO_SESSION_RESUMPTION_ON_RENEGOTIATION } = require('node:constants');
const { X509Certificate } = require('node:crypto');
const { once } = require('node:events');
const { attempt, dial, files, identity, outcome, pem, serve } = require('./fixtures/tls/pki.cjs');

async function sharedKeys(maxVersion) {
  const psk = Buffer.alloc(32, 7);
  const shared = { maxVersion, ciphers: 'PSK+HIGH:TLS_AES_128_GCM_SHA256' };
  const server = { ...shared, pskIdentityHint: 'a hint', pskCallback: (_, name) => (name === 'ann' ? psk : null) };
  const client = (answer) => ({ ...shared, checkServerIdentity() {}, pskCallback: () => answer });
  await attempt(`${maxVersion} the right key`, server, { ...client(), pskCallback: (hint) => (console.log(hint), { psk, identity: 'ann' }) });
  await attempt(`${maxVersion} the wrong key`, server, client({ psk: Buffer.alloc(32), identity: 'ann' }));
  const refusal = await outcome(dial(await serve(server), client({ psk, identity: 'bob' })));
  console.log('a stranger gets an alert', refusal.includes('_ALERT_'));
}

async function stapling(maxVersion) {
  const response = Buffer.from(files['response.ocsp'], 'base64');
  const server = await serve({ ...identity('good'), ca: pem('root'), maxVersion });
  server.on('OCSPRequest', (certificate, issuer, reply) => {
    console.log('asked about', ...[certificate, issuer].map((der) => new X509Certificate(der).subject));
    setImmediate(reply, null, response);
  });
  const socket = dial(server, { requestOCSP: true }).on('OCSPResponse', (got) => console.log('stapled', got.equals(response)));
  console.log(await outcome(socket), await outcome(dial(server)));
}

async function secrets(maxVersion) {
  const [ours, theirs] = [[], []];
  const server = await serve({ ...identity('good'), maxVersion }, (peer) => peer.end(peer.getPeerFinished().toString('hex')));
  server.on('keylog', (line) => theirs.push(`${line}`));
  let finished;
  const socket = dial(server).on('keylog', (line) => ours.push(`${line}`));
  socket.on('secureConnect', () => (finished = socket.getFinished().toString('hex')));
  console.log('finished alike', (await outcome(socket)) === finished);
  console.log(ours.sort().map((line) => line.split(' ')[0]).join(), ours.join() === theirs.sort().join());
}

async function renegotiation() {
  const options = { ...identity('good'), ca: pem('root'), maxVersion: 'TLSv1.2' };
  const upgrade = (peer) =>
    peer.resume().renegotiate({ requestCert: true }, () => peer.end(`${peer.getPeerCertificate().subject.CN} ${peer.authorized}`));
  const secureOptions = SSL_OP_NO_SESSION_RESUMPTION_ON_RENEGOTIATION;
  await attempt('a certificate asked for later', { ...options, secureOptions }, identity('visitor'), upgrade);

  for (const prepare of [() => {}, (peer) => peer.disableRenegotiation()]) {
    const server = await serve(options, (peer) => prepare(peer.resume()));
    const socket = dial(server).on('error', () => {}).resume();
    const [[peer]] = await Promise.all([once(server, 'secureConnection'), once(socket, 'secureConnect')]);
    const again = () => socket.renegotiate({}, again);
    again();
    console.log((await once(peer, 'error'))[0].code);
    socket.destroy();
    peer.destroy();
  }

  const modern = dial(await serve(identity('good')));
  await once(modern, 'secureConnect');
  console.log(modern.renegotiate({}, (error) => console.log(error.code, modern.destroy().destroyed)));
}

(async () => {
  for (const part of [sharedKeys, stapling, secrets]) {
    for (const maxVersion of ['TLSv1.3', 'TLSv1.2']) await part(maxVersion);
  }
  await renegotiation();
})();
