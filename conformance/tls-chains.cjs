// Which chains of certificates are trusted, and the code for each that is not.
const { attempt, identity, pem } = require('./fixtures/tls/pki.cjs');

(async () => {
  await attempt('an ordinary leaf', identity('good'));
  await attempt('a leaf that is a CA', identity('leaf-is-ca'));
  await attempt('only a CN, under an intermediate', identity('deep', 'middle'));
  await attempt('P-256 with SHA-512', identity('sha512'));
  await attempt('P-521', identity('p521'), { ca: pem('p521-root') });
  await attempt('RSA-PSS', identity('pss'), { ca: pem('pss-root') });
  await attempt('a critical policy', identity('policy'));
  await attempt('a directory name inside its constraint', identity('insider', 'corp'));
  await attempt('a TRUSTED CERTIFICATE', identity('good'), { ca: pem('trusted-root') });
  await attempt('the leaf as a partial chain', identity('good'), { ca: pem('good'), allowPartialTrustChain: true });
  await attempt('a fresh list', identity('good'), { crl: pem('fresh-list') });

  await attempt('the leaf as its own authority', identity('good'), { ca: pem('good') });
  await attempt('no authority at all', identity('good'), { ca: [] });
  await attempt('an expired list', identity('good'), { crl: pem('expired-list') });
  await attempt('a CN outside its constraint', identity('outsider', 'fenced'), { servername: 'bank.example' });
  await attempt('an issuer that may not sign', identity('badly-signed', 'no-signing'));
  await attempt('longer than its root allows', identity('too-deep', 'too-many'), { ca: pem('short-root') });
  await attempt('a root for mail', identity('mail'), { ca: pem('mail-root') });
  await attempt('a key for revocation lists', identity('wrong-usage'));

  const asking = { ...identity('good'), ca: pem('root'), requestCert: true, rejectUnauthorized: false };
  const report = (peer) => peer.end(`${peer.authorized} ${peer.authorizationError}`);
  await attempt('a client', asking, identity('visitor'), report);
  await attempt('a client and an expired list', { ...asking, crl: pem('expired-list') }, identity('visitor'), report);
})();
