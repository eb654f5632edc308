// `util.styleText`

import { invalidArgType, invalidArgValue } from '../internal/errors.js';
import { validateBoolean, validateObject, validateOneOf, validateString } from '../internal/validators.js';
import { hasColors } from './colors.js';
import { inspect } from './inspect/index.js';

const NORMAL_INTENSITY = 22;
const STREAM_METHODS = ['write', 'pipe', 'getReader', 'getWriter'];

const sgr = (code) => `\x1b[${code}m`;

function codesOf(format) {
  if (typeof format === 'string' && format.startsWith('#')) {
    if (!/^#([\da-f]{3}){1,2}$/i.test(format)) {
      throw invalidArgValue('format', format, 'must be a valid hex color (#RGB or #RRGGBB)');
    }
    const digits = format.length === 4 ? format.replace(/\w/g, '$&$&') : format;
    const channels = digits.match(/\w\w/g).map((pair) => Number.parseInt(pair, 16));
    return [`38;2;${channels.join(';')}`, 39];
  }
  validateOneOf(format, 'format', Object.getOwnPropertyNames(inspect.colors));
  return inspect.colors[format];
}

/** Where styled text inside `text` turns this attribute off, it is turned on again. */
function resumeAfterNested(text, [on, off]) {
  // One code ends both bold and dim, so it has to stay for the inner one to end.
  const resume = (off === NORMAL_INTENSITY ? sgr(off) : '') + sgr(on);
  return text.replaceAll(sgr(off), (end, at) => (at + end.length < text.length ? resume : end));
}

export function styleText(format, text, options = {}) {
  validateString(text, 'text');
  validateObject(options, 'options');
  const { validateStream = true } = options;
  validateBoolean(validateStream, 'options.validateStream');
  const stream = validateStream ? (options.stream ?? process.stdout) : undefined;
  if (validateStream && !STREAM_METHODS.some((method) => typeof stream[method] === 'function')) {
    throw invalidArgType('stream', ['ReadableStream', 'WritableStream', 'Stream'], stream);
  }
  const attributes = (Array.isArray(format) ? format : [format])
    .filter((name) => name !== 'none')
    .map(codesOf);
  if (validateStream && !hasColors(stream)) return text;
  const body = attributes.reduce(resumeAfterNested, text);
  return attributes.reduceRight((inner, [on, off]) => sgr(on) + inner + sgr(off), body);
}
