// The globals of the Fetch standard.

import { load } from 'native:loader';

export { FormData } from './form-data.js';
export { Headers } from './headers.js';
export { Request } from './request.js';
export { Response } from './response.js';

/** The HTTP client is only compiled when something is fetched. */
export function fetch(input, init = undefined) {
  return load('fetch/fetch.js').fetchResource(input, init, arguments.length);
}
