// The text of `console.table`.

import { kindOf, previewIterator, stringWidth } from 'native:util';
import { inspect } from '../util/inspect/index.js';

function draw(rows) {
  const widths = rows[0].map((_, column) =>
    rows.reduce((widest, row) => Math.max(widest, stringWidth(row[column])), 0),
  );
  const rule = (left, middle, right) =>
    left + widths.map((width) => '─'.repeat(width + 2)).join(middle) + right;
  const [head, ...body] = rows.map((row) => {
    const cells = row.map((cell, column) => cell + ' '.repeat(widths[column] - stringWidth(cell)));
    return `│ ${cells.join(' │ ')} │`;
  });
  return [rule('┌', '┬', '┐'), head, rule('├', '┼', '┤'), ...body, rule('└', '┴', '┘')].join('\n');
}

function collectionRows(data, kind, show) {
  const [items, arePairs] = kind.endsWith('Iterator') ? previewIterator(data) : [[...data], kind === 'Map'];
  const head = arePairs ? ['(iteration index)', 'Key', 'Values'] : ['(iteration index)', 'Values'];
  return [head, ...items.map((item, index) => (arePairs ? [index, ...item] : [index, item]).map(show))];
}

function recordRows(data, wanted, show) {
  const entries = Object.entries(data);
  const isRecord = (value) => Object(value) === value;
  // As keys of an object, the columns that are numbers come first and in order.
  const found = Object.create(null);
  for (const [, value] of entries) {
    for (const key of wanted ?? (isRecord(value) ? Object.keys(value) : [])) found[key] = true;
  }
  const columns = Object.keys(found);
  const hasValues = wanted === undefined && !entries.every(([, value]) => isRecord(value));
  const rows = entries.map(([index, value]) => {
    const cells = columns.map((key) =>
      isRecord(value) && Object.hasOwn(value, key) ? show(value[key]) : '',
    );
    return hasValues ? [index, ...cells, isRecord(value) ? '' : show(value)] : [index, ...cells];
  });
  return [['(index)', ...columns, ...(hasValues ? ['Values'] : [])], ...rows];
}

export function tableText(data, columns, options) {
  const show = (value) => {
    const isList = Array.isArray(value) || ArrayBuffer.isView(value);
    const isLarge = typeof value === 'object' && value !== null && !isList && Object.keys(value).length > 2;
    return inspect(value, { depth: isLarge ? -1 : 0, maxArrayLength: 3, breakLength: Infinity, ...options });
  };
  const kind = kindOf(data);
  return draw(/^(Map|Set)/.test(kind) ? collectionRows(data, kind, show) : recordRows(data, columns, show));
}
