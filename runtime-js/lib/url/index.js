// `node:url`

import { load } from 'native:loader';
import { domainToASCII, domainToUnicode } from 'native:url';
import { defineLazyExports } from '../internal/lazy.js';
import { fileURLToPath, fileURLToPathBuffer, pathToFileURL, urlToHttpOptions } from './convert.js';

function domainText(args) {
  if (args.length === 0) throw load('internal/errors.js').missingArgs('domain');
  return `${args[0]}`;
}

const url = {
  domainToASCII: (...args) => domainToASCII(domainText(args)),
  domainToUnicode: (...args) => domainToUnicode(domainText(args)),
  pathToFileURL,
  fileURLToPath,
  fileURLToPathBuffer,
  urlToHttpOptions,
};

defineLazyExports(url, 'url/url.js', ['URL']);
defineLazyExports(url, 'url/pattern.js', ['URLPattern']);
defineLazyExports(url, 'url/search-params.js', ['URLSearchParams']);
defineLazyExports(url, 'url/legacy/index.js', ['Url', 'parse', 'format', 'resolve', 'resolveObject']);

export default url;
