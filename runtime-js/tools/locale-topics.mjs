// What Intl uses of each locale's data, in the pieces that are loaded apart.

const UNITS = new Set(Intl.supportedValuesOf('unit'));
const isUnit = (name) => name.split('-per-').every((part) => UNITS.has(part));

/** A copy with only the paths that `isKept` accepts, or undefined if that leaves nothing. */
function pruned(value, isKept, path = '') {
  if (typeof value !== 'object' || Array.isArray(value)) return value;
  // What is left of an alias is its path within the topic.
  if (value.$) return { $: value.$.replace(/^\/LOCALE\/(calendar\/|NumberElements\/)?/, '') };
  const entries = Object.entries(value)
    .filter(([key]) => isKept(`${path}/${key}`))
    .map(([key, child]) => [key, pruned(child, isKept, `${path}/${key}`)])
    .filter(([, child]) => child !== undefined);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

const without = (value, ...patterns) => pruned(value, (path) => !patterns.some((it) => it.test(path)));
const only = (table, pattern) =>
  Object.fromEntries(Object.entries(table).filter(([key]) => pattern.test(key)));

function isUnitPath(path) {
  const [, , kind, name, form] = path.split('/');
  if (kind === 'compound') return name === undefined || name === 'per';
  return name === undefined || (isUnit(name) && !['case', 'dnam', 'gender'].includes(form));
}

export const TOPICS = {
  dates: {
    folder: '',
    extract: ({ calendar }) =>
      without(
        calendar,
        /%(?!atTime)|quarters|DateTimeSkeletons|NoonMarker|dayPeriod\/stand-alone/,
        /cyclicNameSets\/(?!years)|availableFormats\/\w*[QWw]/,
      ),
  },
  numbers: {
    folder: '',
    extract: ({ NumberElements }) =>
      without(NumberElements, /%|minimalPairs|rational|scientificFormat|miscPatterns\/(?!range)/),
  },
  words: {
    folder: '',
    extract: ({ fields, listPattern }) =>
      without({ fields, listPattern }, /^\/fields\/(sun|mon|tue|wed|thu|fri|sat|\w+Of\w+)\b/),
  },
  currencies: {
    folder: 'curr/',
    extract: (data) => without(only(data, /^(Currencies(%narrow)?|CurrencyUnitPatterns|CurrencyPlurals)$/)),
  },
  units: { folder: 'unit/', extract: (data) => pruned(only(data, /^units/), isUnitPath) },
  zones: { folder: 'zone/', extract: ({ zoneStrings }) => without(zoneStrings, /%/) },
  regions: { folder: 'region/', extract: (data) => without(only(data, /^Countries(%short)?$/)) },
  languages: {
    folder: 'lang/',
    extract: (data) =>
      without(
        only(
          data,
          /^((Languages|Scripts|Variants|Types)(%short)?|Scripts%stand-alone|localeDisplayPattern)$/,
        ),
        /^\/Types[^/]*\/(?!calendar(\/|$))/,
      ),
  },
};
