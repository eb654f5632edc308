// `util.format`: placeholders in the manner of `printf`.

import { load } from 'native:loader';
import { kindOf, proxyParts } from 'native:util';
import { defaults } from './inspect/defaults.js';
import { numberText as digitsOf } from './inspect/primitives.js';

/** Stays unset until it is needed, so that formatting plain text compiles no printer. */
let printer;

function inspect(value, options) {
  printer ??= load('util/inspect/index.js').inspect;
  return printer(value, options);
}

const numberText = (value, options) =>
  digitsOf(value, options?.numericSeparator ?? defaults.numericSeparator);

const convertedNumber = (value, convert, options) =>
  numberText(typeof value === 'symbol' ? NaN : convert(value), options);

/** Whether a script has said how `value` turns into a string. */
function hasOwnConversion(value) {
  let object = value;
  while (kindOf(object) === 'Proxy') object = proxyParts(object)?.[0];
  if (object === undefined) return false;
  const keys = ['toString', Symbol.toPrimitive].filter((key) => typeof object[key] === 'function');
  if (keys.length === 0) return false;
  let owner = object;
  while (owner !== null && !keys.some((key) => Object.hasOwn(owner, key)))
    owner = Object.getPrototypeOf(owner);
  return owner === object || owner === null || !load('util/inspect/naming.js').isLanguagePrototype(owner);
}

function stringText(value, options) {
  if (typeof value === 'string') return value;
  if (typeof value === 'number' || typeof value === 'bigint') return numberText(value, options);
  if (typeof value !== 'object' || value === null || hasOwnConversion(value)) return String(value);
  return inspect(value, { ...options, depth: 0, colors: false, compact: 3 });
}

function jsonText(value) {
  try {
    return `${JSON.stringify(value)}`;
  } catch (error) {
    if (error?.name === 'TypeError' && /^(Converting circular|cyclic object)/.test(error.message))
      return '[Circular]';
    throw error;
  }
}

const PLACEHOLDERS = {
  __proto__: null,
  s: stringText,
  d: (value, options) => convertedNumber(value, typeof value === 'bigint' ? BigInt : Number, options),
  i: (value, options) =>
    convertedNumber(value, typeof value === 'bigint' ? BigInt : Number.parseInt, options),
  f: (value, options) => convertedNumber(value, Number.parseFloat, options),
  j: jsonText,
  o: (value, options) => inspect(value, { ...options, showHidden: true, showProxy: true, depth: 4 }),
  O: inspect,
  // CSS means nothing to a terminal.
  c: () => '',
};

/** Formats `values` as `format` does. `options` are those of `inspect`, and may be `undefined`. */
export function formatList(options, values) {
  const template = values[0];
  let text = '';
  let next = 0;
  if (typeof template === 'string') {
    if (values.length === 1) return template;
    next = 1;
    let copied = 0;
    for (let at = template.indexOf('%'); at !== -1; at = template.indexOf('%', at + 2)) {
      const letter = template[at + 1];
      let filling = '%';
      if (letter !== '%') {
        if (next === values.length || !(letter in PLACEHOLDERS)) continue;
        filling = PLACEHOLDERS[letter](values[next++], options);
      }
      text += template.slice(copied, at) + filling;
      copied = at + 2;
    }
    text += template.slice(copied);
  }
  for (; next < values.length; next++) {
    const value = values[next];
    text += `${next > 0 ? ' ' : ''}${typeof value === 'string' ? value : inspect(value, options)}`;
  }
  return text;
}

export function format(...values) {
  return formatList(undefined, values);
}

export function formatWithOptions(inspectOptions, ...values) {
  if (typeof inspectOptions !== 'object' || inspectOptions === null) {
    throw load('internal/errors.js').invalidArgType('inspectOptions', 'Object', inspectOptions);
  }
  return formatList(inspectOptions, values);
}
