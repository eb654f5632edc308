import { Collation } from 'native:intl';
import { data } from './data.js';
import { chooseLocale, resolvedTag, supportedLocales } from './locales.js';
import { getCanonicalLocales, subtags } from './tags.js';
import { collationsOf } from './locale-info.js';
import { anonymous, callable, Options, tag } from './options.js';

const CASE_ORDERS = ['upper', 'lower', 'false'];

export const Collator = callable(
  class Collator {
    #settings;
    #compare;

    constructor(locales, values) {
      const requested = getCanonicalLocales(locales);
      const options = new Options(values, 'Intl.Collator');
      const usage = options.choice('usage', ['sort', 'search'], 'sort');
      const chosen = chooseLocale(requested, options, 'Collator');
      const { locale, keywords } = chosen;
      const { language } = subtags(locale);
      const { upperFirst, ignoresPunctuation } = data('collation');
      const offered = usage === 'sort' ? collationsOf(locale) : [];
      const collation = [options.identifier('collation'), keywords.co].find((name) => offered.includes(name));
      const numeric = options.boolean('numeric') ?? keywords.kn === '';
      const caseFirst =
        options.choice('caseFirst', CASE_ORDERS) ??
        CASE_ORDERS.find((order) => order === keywords.kf) ??
        (upperFirst.includes(language) ? 'upper' : 'false');
      const sensitivity = options.choice('sensitivity', ['base', 'accent', 'case', 'variant'], 'variant');
      const ignorePunctuation = options.boolean('ignorePunctuation') ?? ignoresPunctuation.includes(language);
      const used = { co: collation, kf: caseFirst, kn: numeric ? '' : 'false' };
      this.#settings = {
        locale: resolvedTag(
          { locale, keywords: collation ? { ...keywords, co: collation } : keywords },
          used,
        ),
        usage,
        sensitivity,
        ignorePunctuation,
        collation: collation ?? 'default',
        numeric,
        caseFirst,
      };

      // ICU4X has no orders for searching. The German one reads ä as ae, as a phone book does.
      const rules = usage === 'search' && language === 'de' ? 'phonebk' : collation;
      const extension = `${rules ? `-co-${rules}` : ''}-kf-${caseFirst}-kn-${numeric}`;
      const order = new Collation(`${locale}-u${extension}`, sensitivity, ignorePunctuation);
      this.#compare = anonymous((a, b) => order.compare(`${a}`, `${b}`));
    }

    static supportedLocalesOf(locales, options = undefined) {
      return supportedLocales(locales, options, 'Collator');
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
