// `WebAssembly.compileStreaming` and `instantiateStreaming`.

import { load } from 'native:loader';
import { codedError, invalidArgType } from '../internal/errors.js';

const refusal = (problem) =>
  codedError(TypeError, 'ERR_WEBASSEMBLY_RESPONSE', `WebAssembly response ${problem}`);

/**
 * @param {(bytes: ArrayBuffer, ...rest: unknown[]) => Promise<unknown>} finish `compile` or `instantiate`
 * @param {Response | Promise<Response>} source
 */
export async function fromResponse(finish, source, ...rest) {
  const response = await source;
  if (!(response instanceof load('fetch/index.js').Response))
    throw invalidArgType('source', ['Response', 'Promise resolving to Response'], response);
  const type = response.headers.get('Content-Type');
  if (type !== 'application/wasm') throw refusal(`has unsupported MIME type '${type}'`);
  if (!response.ok) throw refusal(`has status code ${response.status}`);
  if (response.bodyUsed) throw refusal('body has already been used');
  return finish(await response.arrayBuffer(), ...rest);
}
