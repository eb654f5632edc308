import { maximalTag, minimalTag } from 'native:intl';
import { baseName, canonical, keywords, localeTags } from './locales.js';
import { defined, Options, tag } from './options.js';

const SUBTAGS = /^([a-z]+)(?:-([A-Z][a-z]{3}))?(?:-([A-Z]{2}|\d{3})\b)?(.*)/;

function tagOf(locale) {
  if (!localeTags.has(locale))
    throw new TypeError('Method Intl.Locale.prototype called on incompatible receiver');
  return localeTags.get(locale);
}

function withOptions(original, options) {
  const [, language, script, region, variants] = SUBTAGS.exec(baseName(original));
  const subtags = [
    options.string('language') ?? language,
    options.string('script') ?? script,
    options.string('region') ?? region,
  ];
  const settings = {
    ...keywords(original),
    ...defined({
      ca: options.identifier('calendar'),
      co: options.identifier('collation'),
      hc: options.choice('hourCycle', ['h11', 'h12', 'h23', 'h24']),
      kf: options.choice('caseFirst', ['upper', 'lower', 'false']),
      kn: options.boolean('numeric'),
      nu: options.identifier('numberingSystem'),
    }),
  };
  const extension = Object.entries(settings).map(([key, value]) =>
    value === '' ? `-${key}` : `-${key}-${value}`,
  );
  const others = original.slice(baseName(original).length).replace(/(?<!-x-.*)-u(-[a-z\d]{2,8})+/, '');
  const name = subtags.filter((subtag) => subtag !== undefined).join('-') + variants;
  return canonical(`${name}${extension.length > 0 ? '-u' : ''}${extension.join('')}${others}`);
}

export class Locale {
  constructor(value, options = undefined) {
    if (typeof value !== 'string' && Object(value) !== value) {
      throw new TypeError("First argument to Intl.Locale constructor can't be empty or missing");
    }
    localeTags.set(
      this,
      withOptions(localeTags.get(value) ?? canonical(`${value}`), new Options(options, 'Intl.Locale')),
    );
  }

  toString() {
    return tagOf(this);
  }

  maximize() {
    return new Locale(maximalTag(tagOf(this)));
  }

  minimize() {
    return new Locale(minimalTag(tagOf(this)));
  }
}

const GETTERS = {
  language: (text) => SUBTAGS.exec(text)[1],
  script: (text) => SUBTAGS.exec(text)[2],
  region: (text) => SUBTAGS.exec(text)[3],
  baseName,
  calendar: (text) => keywords(text).ca,
  caseFirst: (text) => keywords(text).kf,
  collation: (text) => keywords(text).co,
  hourCycle: (text) => keywords(text).hc,
  numeric: (text) => keywords(text).kn === '',
  numberingSystem: (text) => keywords(text).nu,
};
for (const [name, read] of Object.entries(GETTERS)) {
  Object.defineProperty(Locale.prototype, name, {
    get() {
      return read(tagOf(this));
    },
    configurable: true,
  });
}
tag(Locale.prototype, 'Intl.Locale');
