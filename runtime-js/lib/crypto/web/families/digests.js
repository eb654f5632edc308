import { digestPromise } from 'native:crypto';
import { noParams } from '../algorithms.js';
import { notSupported, resultOf } from '../failures.js';
import { bufferSource, dictionary, optional, unsignedLong } from '../idl.js';

const fixed = {
  params: { digest: noParams },
  digest: ({ name }, data) => resultOf(digestPromise(name, undefined, data)),
};

const cShakeParams = dictionary(
  'CShakeParams',
  { outputLength: unsignedLong, functionName: optional(bufferSource), customization: optional(bufferSource) },
  (params) => {
    if (params.outputLength % 8 !== 0) throw notSupported('Unsupported CShakeParams outputLength');
    const used = ['functionName', 'customization'].find((name) => params[name]?.length > 0);
    if (used) throw notSupported(`Non zero-length CShakeParams.${used} is not supported.`);
  },
);

/** With no name and no customization, cSHAKE is SHAKE. */
const extendable = (shake) => ({
  params: { digest: cShakeParams },
  digest: ({ outputLength }, data) => resultOf(digestPromise(shake, undefined, data, outputLength / 8)),
});

export default {
  'SHA-1': fixed,
  'SHA-256': fixed,
  'SHA-384': fixed,
  'SHA-512': fixed,
  'SHA3-256': fixed,
  'SHA3-384': fixed,
  'SHA3-512': fixed,
  cSHAKE128: extendable('shake128'),
  cSHAKE256: extendable('shake256'),
};
