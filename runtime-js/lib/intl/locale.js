import { INFO, WEEKDAYS } from './locale-info.js';
import { defined, defineHidden, Options, tag, toIdentifier } from './options.js';
import {
  baseName,
  canonical,
  keywords,
  LANGUAGE,
  localeTags,
  maximal,
  minimal,
  REGION,
  SCRIPT,
  subtags,
  withKeywords,
} from './tags.js';

const NO_TAG = "First argument to Intl.Locale constructor can't be empty or missing";

function tagOf(locale) {
  if (!localeTags.has(locale))
    throw new TypeError('Method Intl.Locale.prototype called on incompatible receiver');
  return localeTags.get(locale);
}

function withSubtags(original, options) {
  const present = subtags(original);
  const chosen = Object.entries({ language: LANGUAGE, script: SCRIPT, region: REGION }).map(
    ([name, pattern]) => {
      const value = options.string(name);
      if (value !== undefined && !pattern.test(value))
        throw new RangeError('Incorrect locale information provided');
      return value ?? present[name];
    },
  );
  const base = [...chosen.filter(Boolean), ...present.variants].join('-');
  return canonical(base + original.slice(baseName(original).length));
}

/** Sunday is 0 as well as 7. */
function readFirstDay(options) {
  const day = options.string('firstDayOfWeek');
  return /^[0-7]$/.test(day) ? WEEKDAYS.at(day - 1) : toIdentifier(day, 'firstDayOfWeek');
}

const readKeywords = (options) =>
  defined({
    ca: options.identifier('calendar'),
    co: options.identifier('collation'),
    fw: readFirstDay(options),
    hc: options.choice('hourCycle', ['h11', 'h12', 'h23', 'h24']),
    kf: options.choice('caseFirst', ['upper', 'lower', 'false']),
    kn: options.boolean('numeric')?.toString(),
    nu: options.identifier('numberingSystem'),
  });

export class Locale {
  constructor(value, values = undefined) {
    if (typeof value !== 'string' && Object(value) !== value) throw new TypeError(NO_TAG);
    const text = localeTags.get(value) ?? `${value}`;
    const options = new Options(values, 'Intl.Locale');
    if (text === '') throw new RangeError(NO_TAG);
    localeTags.set(this, withKeywords(withSubtags(canonical(text), options), readKeywords(options)));
  }

  toString() {
    return tagOf(this);
  }

  maximize() {
    return new Locale(maximal(tagOf(this)));
  }

  minimize() {
    return new Locale(minimal(tagOf(this)));
  }
}

const GETTERS = {
  language: (text) => subtags(text).language,
  script: (text) => subtags(text).script,
  region: (text) => subtags(text).region,
  baseName,
  calendar: (text) => keywords(text).ca,
  caseFirst: (text) => keywords(text).kf,
  collation: (text) => keywords(text).co,
  firstDayOfWeek: (text) => keywords(text).fw,
  hourCycle: (text) => keywords(text).hc,
  numeric: (text) => keywords(text).kn === '',
  numberingSystem: (text) => keywords(text).nu,
  ...INFO,
};

/** A method with this name, which gives what `read` makes of the locale's tag. */
const reader = (name, read) =>
  ({
    [name]() {
      return read(tagOf(this));
    },
  })[name];

for (const [name, read] of Object.entries(GETTERS))
  Object.defineProperty(Locale.prototype, name, { get: reader(`get ${name}`, read), configurable: true });
for (const [property, read] of Object.entries(INFO)) {
  const name = `get${property[0].toUpperCase()}${property.slice(1)}`;
  defineHidden(Locale.prototype, name, reader(name, read));
}
tag(Locale.prototype, 'Intl.Locale');
