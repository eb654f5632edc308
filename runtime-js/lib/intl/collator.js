import { Collation } from 'native:intl';
import {
  COLLATIONS,
  chooseLocale,
  getCanonicalLocales,
  isKnownLanguage,
  supportedLocales,
} from './locales.js';
import { callable, Options, tag } from './options.js';

const CASE_ORDERS = ['upper', 'lower', 'false'];

export const Collator = callable(
  class Collator {
    #settings;
    #compare;

    constructor(locales, values) {
      const requested = getCanonicalLocales(locales);
      const options = new Options(values, 'Intl.Collator');
      const usage = options.choice('usage', ['sort', 'search'], 'sort');
      const { locale, keywords } = chooseLocale(requested, options, isKnownLanguage);
      const wanted = options.identifier('collation') ?? keywords.co;
      const collation = COLLATIONS.includes(wanted) ? wanted : 'default';
      const numeric = options.boolean('numeric') ?? ['', 'true'].includes(keywords.kn);
      const caseFirst = options.choice(
        'caseFirst',
        CASE_ORDERS,
        CASE_ORDERS.find((order) => order === keywords.kf),
      );
      const sensitivity = options.choice('sensitivity', ['base', 'accent', 'case', 'variant'], 'variant');
      const ignorePunctuation = options.boolean('ignorePunctuation') ?? false;
      this.#settings = {
        locale,
        usage,
        sensitivity,
        ignorePunctuation,
        collation,
        numeric,
        caseFirst: caseFirst ?? 'false',
      };

      const extension = `${collation === 'default' ? '' : `-co-${collation}`}${caseFirst ? `-kf-${caseFirst}` : ''}-kn-${numeric}`;
      const order = new Collation(`${locale}-u${extension}`, sensitivity, ignorePunctuation);
      this.#compare = (a, b) => order.compare(`${a}`, `${b}`);
    }

    static supportedLocalesOf(locales, options = undefined) {
      return supportedLocales(locales, options, isKnownLanguage);
    }

    resolvedOptions() {
      return { ...this.#settings };
    }

    get compare() {
      return this.#compare;
    }
  },
);
tag(Collator.prototype, 'Intl.Collator');
