// What the algorithms that sign with a private key share.

import { openssl } from '../../openssl.js';
import { operationError, operationFailed, resultOf } from '../failures.js';
import { bufferSource, dictionary, optional } from '../idl.js';

export const SIGNING = { public: ['verify'], private: ['sign'] };

/**
 * The `sign` and `verify` of an algorithm.
 * @param {(params: object, key: object) => {hash?: string, options?: object, width?: number}} plan
 */
export const signer = (plan) => ({
  sign(params, key, data) {
    const { hash, options, width } = plan(params, key);
    return resultOf(openssl.signPromise(key.handle, hash, data, options, width));
  },

  verify(params, key, data, signature) {
    const { hash, options, width } = plan(params, key);
    return openssl.verifyPromise(key.handle, hash, data, options, width, signature).catch(operationFailed);
  },
});

export const contextParams = dictionary('ContextParams', { context: optional(bufferSource) }, ({ context }) => {
  if (context?.length > 255) throw operationError('ContextParams.context must be at most 255 bytes');
});

/** For an algorithm that takes the whole message, and perhaps a context. */
export const messageSigner = signer(({ context }) => ({
  options: { 'context-string': context?.length > 0 ? context : undefined },
}));
