// `util.inspect`: reads the options and hands the value to a printer.

import { load } from 'native:loader';
import { defineLazy } from '../../internal/lazy.js';
import { defaults } from './defaults.js';
import { CUSTOM, Printer } from './printer.js';

const withoutColor = (text) => text;

function withColor(text, style) {
  const codes = inspect.colors[inspect.styles[style]];
  return codes === undefined ? text : `\x1b[${codes[0]}m${text}\x1b[${codes[1]}m`;
}

/** Also takes the old form, `inspect(value, showHidden, depth, colors)`. */
export function inspect(value, given) {
  const options = { stylize: withoutColor, ...defaults };
  if (arguments[2] !== undefined) options.depth = arguments[2];
  if (arguments[3] !== undefined) options.colors = arguments[3];
  if (typeof given === 'boolean') options.showHidden = given;
  else if (typeof given === 'object') Object.assign(options, given);
  options.showHidden = Boolean(options.showHidden);
  if (options.colors) options.stylize = withColor;
  if (options.maxArrayLength === null) options.maxArrayLength = Infinity;
  if (options.maxStringLength === null) options.maxStringLength = Infinity;
  return new Printer(options, inspect).print(value, 0);
}

inspect.custom = CUSTOM;

Object.defineProperty(inspect, 'defaultOptions', {
  get: () => defaults,
  set(options) {
    load('internal/validators.js').validateObject(options, 'options');
    Object.assign(defaults, options);
  },
});

defineLazy(inspect, 'colors', () => load('util/inspect/styles.js').createColors());
defineLazy(inspect, 'styles', () => load('util/inspect/styles.js').createStyles());
