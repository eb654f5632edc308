// Keys in their several forms, the choice of algorithms, and the errors of options that are wrong.
const tls = require('node:tls');
const { attempt, dial, files, identity, outcome, pem, serve } = require('./fixtures/tls/pki.cjs');

const pfx = Buffer.from(files['archive.pfx'], 'base64');
const locked = { cert: pem('good'), key: files['locked.key'] };
const suite = (peer) => peer.end(`${peer.getProtocol()} ${peer.getCipher().standardName}`);
const name = (peer) => peer.end(`${peer.servername} ${peer.getCertificate().subject.CN}`);
const choosing = (options) => ({ SNICallback: (_, reply) => setImmediate(reply, null, tls.createSecureContext(options)) });

for (const options of [
  { pfx },
  { pfx, passphrase: 'wrong' },
  { ...identity('good'), cert: pem('sha512') },
  { cert: `${pem('good')}-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n` },
  { ciphers: 'TLS_NOTHING' },
  { ciphers: ':' },
  { ecdhCurve: 'nothing' },
  { sigalgs: '' },
  { crl: pem('root') },
  { ticketKeys: Buffer.alloc(47) },
  { minVersion: 'TLSv9' },
]) {
  try {
    tls.createSecureContext(options);
  } catch (error) {
    console.log(Object.keys(options).join(), error.code ?? error.message);
  }
}

(async () => {
  await attempt('pfx', { pfx, passphrase: 'sésame' });
  await attempt('pfx with its own passphrase', { pfx: [{ buf: pfx, passphrase: 'sésame' }], passphrase: 'other' });
  await attempt('an encrypted key', { ...locked, passphrase: 'sésame' });
  await attempt('a key with its own passphrase', { ...locked, key: [{ pem: locked.key, passphrase: 'sésame' }] });

  const old = { maxVersion: 'TLSv1.2' };
  const both = { key: [files['good.key'], files['rsa.key']], cert: [pem('good'), pem('rsa')] };
  await attempt('a CBC suite', identity('good'), { ...old, ciphers: 'ECDHE-ECDSA-AES128-SHA256' }, suite);
  await attempt('the second of two keys', both, { ...old, ciphers: 'ECDHE-RSA-AES256-GCM-SHA384' }, suite);
  await attempt('a suite of TLS 1.3', identity('good'), { ciphers: 'TLS_CHACHA20_POLY1305_SHA256' }, suite);
  const ancient = { minVersion: 'TLSv1', ciphers: 'DEFAULT@SECLEVEL=0' };
  await attempt('TLS 1.0', { ...identity('good'), ...ancient }, { ...ancient, maxVersion: 'TLSv1' }, suite);
  await attempt('sigalgs that exclude the key', identity('good'), { sigalgs: 'rsa_pss_rsae_sha256' });
  await attempt('sigalgs', identity('good'), { sigalgs: 'ECDSA+SHA256' }, (peer) => peer.end(`${peer.getSharedSigalgs()}`));
  await attempt('no common curve', { ...identity('good'), ecdhCurve: 'X25519' }, { ecdhCurve: 'X448' });

  for (const [options, ciphers] of [[{ ecdhCurve: 'secp384r1' }], [{ dhparam: 'auto' }, 'DHE-RSA-AES128-GCM-SHA256']]) {
    const server = await serve({ ...identity('rsa'), ...options });
    const socket = dial(server, { ...old, ciphers }).on('secureConnect', () => console.log(socket.getEphemeralKeyInfo()));
    console.log(await outcome(socket), await outcome(dial(server, { ...old, ciphers, minDHSize: 3072 })));
  }

  const chosen = { ...identity('good'), ...choosing(identity('rsa')) };
  await attempt('a context chosen by name', { ...identity('rsa'), ...choosing(identity('good')) }, {}, name);
  await attempt("keeps the server's versions", { ...chosen, minVersion: 'TLSv1.3' }, old);
  await attempt("and the server's ciphers", { ...chosen, ciphers: 'AES256-SHA' }, { ...old, ciphers: 'AES128-SHA' });
  for (const servername of ['db.1', 'localhost:8443']) {
    await attempt('a name that is not for DNS', identity('good'), { servername, rejectUnauthorized: false }, name);
  }
})();
