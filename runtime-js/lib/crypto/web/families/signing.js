// What the algorithms that sign with a private key share.

import { codedError } from '../../../internal/errors.js';
import { openssl } from '../../openssl.js';
import { operationFailed, resultOf } from '../failures.js';
import { bufferSource, dictionary, optional } from '../idl.js';

const MAX_CONTEXT = 255;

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

export const contextParams = dictionary('ContextParams', { context: optional(bufferSource) });

/** For an algorithm that takes the whole message, and perhaps a context. */
export const messageSigner = signer(({ context }) => {
  if (context?.length > MAX_CONTEXT)
    operationFailed(
      codedError(RangeError, 'ERR_OUT_OF_RANGE', `context string must be at most ${MAX_CONTEXT} bytes`),
    );
  return { options: { 'context-string': context?.length > 0 ? context : undefined } };
});
