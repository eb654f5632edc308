// `node:querystring`

import { load } from 'native:loader';
import { percentDecode } from 'native:url';

const DEFAULT_MAX_KEYS = 1000;

/** Gives half of a surrogate pair the unit after it as its other half. */
function completePair(units) {
  if (units.length < 2)
    throw load('internal/errors.js').codedError(URIError, 'ERR_INVALID_URI', 'URI malformed');
  return String.fromCharCode(0xd800 | (units.charCodeAt(0) & 0x3ff), 0xdc00 | (units.charCodeAt(1) & 0x3ff));
}

function escapeText(value) {
  const text = `${value}`;
  return encodeURIComponent(text.isWellFormed() ? text : text.replace(/[\ud800-\udfff].?/gs, completePair));
}

const withSpaces = (text, decodesSpaces) => (decodesSpaces ? text.replaceAll('+', ' ') : text);

/** Unlike `decodeURIComponent`, leaves a malformed escape as it is. */
function unescapeText(text, decodesSpaces) {
  return percentDecode(withSpaces(`${text}`, decodesSpaces));
}

function unescapeBuffer(text, decodesSpaces) {
  const { Buffer } = load('buffer/buffer.js');
  const bytes = Buffer.from(withSpaces(text, decodesSpaces)).toString('latin1');
  return Buffer.from(
    bytes.replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16))),
    'latin1',
  );
}

function primitiveText(value) {
  const type = typeof value;
  return type === 'string' || type === 'bigint' || type === 'boolean' || Number.isFinite(value)
    ? `${value}`
    : '';
}

function stringify(object, separator, equals, options) {
  if (typeof object !== 'object' || object === null) return '';
  const encode =
    typeof options?.encodeURIComponent === 'function' ? options.encodeURIComponent : querystring.escape;
  const pairs = [];
  for (const key of Object.keys(object)) {
    const prefix = encode(key) + (equals || '=');
    const value = object[key];
    if (!Array.isArray(value)) pairs.push(prefix + encode(primitiveText(value)));
    else for (const item of value) pairs.push(prefix + encode(primitiveText(item)));
  }
  return pairs.join(separator || '&');
}

function decoderFor(options) {
  const decode =
    typeof options?.decodeURIComponent === 'function' ? options.decodeURIComponent : querystring.unescape;
  if (decode === unescapeText) return decodeField;
  return (text) => {
    if (text === '') return text;
    const escaped = text.replaceAll('+', '%20');
    try {
      return decode(escaped);
    } catch {
      return unescapeText(escaped);
    }
  };
}

const decodeField = (text) => percentDecode(text.replaceAll('+', ' '));

function parse(text, separator, equals, options) {
  const result = Object.create(null);
  if (typeof text !== 'string') return result;
  const maxKeys = typeof options?.maxKeys === 'number' ? options.maxKeys : DEFAULT_MAX_KEYS;
  const decode = decoderFor(options);
  const between = separator ? String(separator) : '&';
  const sign = equals ? String(equals) : '=';
  const fields =
    between === '' ? [text] : text.split(between, maxKeys > 0 && maxKeys < 2 ** 32 ? maxKeys : undefined);
  for (let i = 0; i < fields.length; i++) {
    const field = fields[i];
    if (field === '') continue;
    const at = field.indexOf(sign);
    const key = decode(at === -1 ? field : field.slice(0, at));
    const value = at === -1 ? '' : decode(field.slice(at + sign.length));
    const earlier = result[key];
    if (earlier === undefined) result[key] = value;
    else if (Array.isArray(earlier)) earlier.push(value);
    else result[key] = [earlier, value];
  }
  return result;
}

const querystring = {
  unescapeBuffer,
  unescape: unescapeText,
  escape: escapeText,
  stringify,
  encode: stringify,
  parse,
  decode: parse,
};

export default querystring;
