// The cipher suites that Coil has, and OpenSSL's notation for choosing among them.

const modern = (name) => ({ name, standardName: name, version: 'TLSv1.3', traits: [] });

function classic(signer, cipher, hash) {
  const isAes = cipher.startsWith('AES');
  const name = `ECDHE-${signer}-${cipher}${isAes ? `-${hash}` : ''}`;
  const standardCipher = cipher.replace('AES', 'AES_').replace('-', '_');
  const traits = [
    name,
    'ALL',
    'DEFAULT',
    'HIGH',
    'TLSv1.2',
    'ECDHE',
    'EECDH',
    'ECDH',
    'kECDHE',
    'kEECDH',
    `a${signer}`,
  ];
  if (signer === 'ECDSA') traits.push(signer);
  traits.push(cipher.split('-')[0], ...(isAes ? ['AES', 'AESGCM'] : []));
  return {
    name,
    standardName: `TLS_ECDHE_${signer}_WITH_${standardCipher}_${hash}`,
    version: 'TLSv1.2',
    traits,
  };
}

const MODERN = ['TLS_AES_256_GCM_SHA384', 'TLS_CHACHA20_POLY1305_SHA256', 'TLS_AES_128_GCM_SHA256'].map(
  modern,
);
const CLASSIC = [
  ['AES128-GCM', 'SHA256'],
  ['AES256-GCM', 'SHA384'],
  ['CHACHA20-POLY1305', 'SHA256'],
].flatMap(([cipher, hash]) => ['RSA', 'ECDSA'].map((signer) => classic(signer, cipher, hash)));
const SUITES = [...MODERN, ...CLASSIC];

export const DEFAULT_CIPHERS = SUITES.map(({ name }) => name).join(':');

export const getCiphers = () => SUITES.map(({ name }) => name.toLowerCase()).sort();

/** What `getCipher` gives for a suite. */
export function describeCipher(wanted) {
  const { name, standardName, version } = SUITES.find((suite) => suite.standardName === wanted);
  return { name, standardName, version };
}

function selectClassic(terms) {
  const matching = (term) =>
    CLASSIC.filter(({ traits }) => term.split('+').every((word) => traits.includes(word)));
  const banned = terms.filter((term) => term[0] === '!').flatMap((term) => matching(term.slice(1)));
  const chosen = new Set();
  for (const term of terms) {
    if (term[0] === '-') for (const suite of matching(term.slice(1))) chosen.delete(suite);
    else for (const suite of matching(term)) chosen.add(suite);
  }
  return [...chosen].filter((suite) => !banned.includes(suite));
}

/** The standard names of the suites that a `ciphers` option picks, best first. */
export function selectCiphers(list) {
  const terms = list.split(/[:, ]/).filter(Boolean);
  const isModern = (term) => /^!?TLS_/.test(term);
  const chosenModern = terms.flatMap((term) => MODERN.filter(({ name }) => name === term));
  const chosenClassic = selectClassic(terms.filter((term) => !isModern(term)));
  // A list that picks only suites of TLS 1.2 leaves those of TLS 1.3 as they were.
  const keepsModern = chosenClassic.length > 0 && !terms.some((term) => term.startsWith('TLS_'));
  const defaults = MODERN.filter(({ name }) => !terms.includes(`!${name}`));
  return [...(keepsModern ? defaults : chosenModern), ...chosenClassic].map(
    ({ standardName }) => standardName,
  );
}
