// Puts the printed entries of an object on one line, on a line each, or in columns.

import { stringWidth, stripEscapes } from 'native:util';

/** What a line is assumed to need for the key and punctuation around a nested object. */
const LINE_SLACK = 10;
const MAX_COLUMNS = 15;
/** A terminal's cell is about this many times as high as it is wide. */
const CELL_ASPECT = 2.5;
const GAP = ', '.length;

function fitsOnLine(entries, used, { breakLength, colors }) {
  let width = used + entries.length;
  if (width + entries.length > breakLength) return false;
  for (let i = 0; i < entries.length; i++) width += (colors ? stripEscapes(entries[i]) : entries[i]).length;
  return !(width > breakLength);
}

/** How many columns make `widths` look most like a square; 1 when they are too wide or too uneven. */
function countColumns(widths, entryCount, { breakLength, compact }, indent) {
  let total = 0;
  let cell = 0;
  for (let i = 0; i < widths.length; i++) {
    total += widths[i] + GAP;
    if (widths[i] + GAP > cell) cell = widths[i] + GAP;
  }
  if (!(cell * 3 + indent < breakLength) || (total / cell <= 5 && cell > 6 + GAP)) return 1;
  // Uneven entries leave room in their cells, so they count as narrower.
  const narrowed = Math.max(cell - 3 - Math.sqrt(cell - total / entryCount), 1);
  const square = Math.round(Math.sqrt(CELL_ASPECT * narrowed * widths.length) / narrowed);
  return Math.min(square, Math.floor((breakLength - indent) / cell), compact * 4, MAX_COLUMNS);
}

function isNumeric(list, count) {
  for (let i = 0; i < count; i++) {
    if (typeof list[i] !== 'number' && typeof list[i] !== 'bigint') return false;
  }
  return true;
}

function toRows(entries, list, options, indent) {
  // The note about items that were left out keeps a line of its own.
  const cells = entries.length > options.maxArrayLength ? entries.slice(0, -1) : entries;
  const widths = cells.map((cell) => stringWidth(cell));
  const columns = countColumns(widths, entries.length, options, indent);
  if (!(columns > 1)) return entries;

  const columnWidths = new Array(columns).fill(0);
  for (let i = 0; i < cells.length; i++) {
    if (widths[i] > columnWidths[i % columns]) columnWidths[i % columns] = widths[i];
  }
  const alignRight = isNumeric(list, entries.length);
  const rows = [];
  let row = '';
  for (let i = 0; i < cells.length; i++) {
    const padding = ' '.repeat(columnWidths[i % columns] - widths[i]);
    if (i % columns === columns - 1 || i === cells.length - 1) {
      rows.push(row + (alignRight ? padding : '') + cells[i]);
      row = '';
    } else {
      row += alignRight ? `${padding}${cells[i]}, ` : `${cells[i]}, ${padding}`;
    }
  }
  if (cells !== entries) rows.push(entries.at(-1));
  return rows;
}

/** The layout of `compact: true`, which keeps brackets on the lines of the first and last entries. */
function denseLayout(entries, { label, open, close }, options, indent) {
  const start = label ? `${open} ${label}` : open;
  if (!label.includes('\n') && fitsOnLine(entries, 0, options))
    return `${start} ${entries.join(', ')} ${close}`;
  const newline = `\n${' '.repeat(indent + 2)}`;
  return `${start}${start.length === 1 ? ' ' : newline}${entries.join(`,${newline}`)} ${close}`;
}

/**
 * @param {string[]} entries
 * @param {import('./outline.js').Outline} outline
 * @param {number} levelsBelow How deeply the last of the entries nests.
 */
export function layOut(entries, outline, options, indent, levelsBelow) {
  const { compact } = options;
  if (compact === true) return denseLayout(entries, outline, options, indent);
  const { label, open, close, list } = outline;
  const start = label ? `${label} ${open}` : open;
  let rows = entries;
  if (typeof compact === 'number' && compact >= 1) {
    if (list !== undefined && entries.length > 6) rows = toRows(entries, list, options, indent);
    const used = entries.length + indent + open.length + label.length + LINE_SLACK;
    if (rows.length === entries.length && levelsBelow < compact && fitsOnLine(entries, used, options)) {
      const line = entries.join(', ');
      if (!line.includes('\n') && !label.includes('\n')) return `${start} ${line} ${close}`;
    }
  }
  const newline = `\n${' '.repeat(indent)}`;
  return `${start}${newline}  ${rows.join(`,${newline}  `)}${newline}${close}`;
}
