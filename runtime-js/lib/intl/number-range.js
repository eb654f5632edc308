// Two numbers as a range, which says once what both would say.

import { numberElement } from './numbering.js';
import { from, joinParts, literal } from './parts.js';
import { rangeCategory } from './plurals.js';

const shared = (parts) => parts.map((part) => ({ ...part, source: part.source ?? 'shared' }));
const lengthOf = ({ around }) => [...joinParts(around.flat())].length;

export function rangeParts(writer, start, end) {
  const [first, second] = [writer.layOut(start), writer.layOut(end)];
  if (first.identity === second.identity) return shared(writer.parts(start, true));

  // A lone sign or symbol is repeated, as in `$3 – $5`.
  const sharesAffixes = lengthOf(first) > 1 && JSON.stringify(first.around) === JSON.stringify(second.around);
  const pattern = numberElement(writer.locale, writer.settings.numberingSystem, 'miscPatterns/range');
  let [before, between, after] = pattern.split(/\{\d\}/);
  if (writer.hasExponent || (!sharesAffixes && lengthOf(first) > 0))
    between = between.replace(/^(?![ \u200e\u200f])|(?<![ \u200e\u200f])$/g, ' ');
  const side = (source, { around, body }) =>
    from(source, sharesAffixes ? body : writer.affixed(around, body));
  const range = [
    ...literal(before),
    ...side('startRange', first),
    ...literal(between),
    ...side('endRange', second),
    ...literal(after),
  ];
  const category = rangeCategory(writer.locale, first.category, second.category);
  return shared(writer.named(sharesAffixes ? writer.affixed(first.around, range) : range, category));
}
