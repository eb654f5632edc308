// The errors of `node:url`.

import { codedError } from '../internal/errors.js';

/** Unlike most of Node's errors, it does not show its code in its first line. */
export const invalidUrl = (input, base) =>
  Object.assign(
    new TypeError('Invalid URL'),
    { code: 'ERR_INVALID_URL', input },
    base !== undefined && { base },
  );

export const invalidScheme = (scheme) =>
  codedError(TypeError, 'ERR_INVALID_URL_SCHEME', `The URL must be of scheme ${scheme}`);

export const invalidFilePath = (reason, input) =>
  codedError(TypeError, 'ERR_INVALID_FILE_URL_PATH', `File URL path ${reason}`, { input });

export const invalidFileHost = () =>
  codedError(
    TypeError,
    'ERR_INVALID_FILE_URL_HOST',
    `File URL host must be "localhost" or empty on ${process.platform}`,
  );

export const pairsNotIterable = () =>
  codedError(TypeError, 'ERR_ARG_NOT_ITERABLE', 'Query pairs must be iterable');

export const invalidPair = () =>
  codedError(TypeError, 'ERR_INVALID_TUPLE', 'Each query pair must be an iterable [name, value] tuple');
