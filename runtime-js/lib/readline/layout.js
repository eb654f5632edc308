// Where text lands on a terminal.

import { stringWidth, stripEscapes } from 'native:util';

/** The position of the cursor once `text` has been written from the start of a row. */
export function positionAfter(text, columns, tabSize) {
  let rows = 0;
  let cells = 0;
  for (const character of stripEscapes(text)) {
    if (character === '\n') {
      rows += Math.ceil(cells / columns) || 1;
      cells = 0;
    } else if (character === '\t') {
      cells += tabSize - (cells % tabSize);
    } else {
      const width = stringWidth(character);
      // A wide character does not fit in the last column, and starts the next row.
      if (width === 2 && (cells + 1) % columns === 0) cells++;
      cells += width;
    }
  }
  return { cols: cells % columns, rows: rows + Math.floor(cells / columns) };
}

/** Lays completions out in columns. An empty one separates groups. */
export function tabulate(completions, columns) {
  const cellWidth = completions.reduce((widest, text) => Math.max(widest, stringWidth(text)), 0) + 2;
  const perRow = Number.isFinite(columns) ? Math.max(1, Math.floor(columns / cellWidth)) : 1;
  const rows = [[]];
  for (const text of completions) {
    if (text === '') rows.push([], []);
    else if (rows.at(-1).length < perRow) rows.at(-1).push(text);
    else rows.push([text]);
  }
  const pad = (text, index, row) =>
    index === row.length - 1 ? text : text + ' '.repeat(cellWidth - stringWidth(text));
  return `\r\n${rows.map((row) => row.map(pad).join('')).join('\r\n')}\r\n\r\n`;
}
