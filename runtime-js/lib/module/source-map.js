// Source maps, version 3, with their index form.

import { validateObject } from '../internal/validators.js';

const BASE64_DIGITS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';
const MORE_FOLLOWS = 32;

/** The signed numbers in one segment of `mappings`. */
function decodeSegment(segment) {
  const numbers = [];
  let bits = 0;
  let shift = 0;
  for (let index = 0; index < segment.length; index++) {
    const digit = BASE64_DIGITS.indexOf(segment[index]);
    bits |= (digit & (MORE_FOLLOWS - 1)) << shift;
    shift += 5;
    if (digit & MORE_FOLLOWS) continue;
    const magnitude = bits >>> 1;
    // The format spells the least 32-bit integer as a negative zero.
    numbers.push(bits & 1 ? -(magnitude || 2 ** 31) : magnitude);
    bits = shift = 0;
  }
  return numbers;
}

/** Adds the entries of `payload` to `lines`, which holds a list of them for each generated line. */
function collectEntries(payload, lines, firstLine = 0, firstColumn = 0) {
  for (const { map, offset } of payload.sections ?? [])
    collectEntries(map, lines, offset.line, offset.column);
  const at = { source: 0, line: 0, column: 0, name: 0 };
  (payload.mappings ?? '').split(';').forEach((segments, index) => {
    const generatedLine = firstLine + index;
    let generatedColumn = index === 0 ? firstColumn : 0;
    for (const segment of segments.split(',').filter(Boolean)) {
      const [advance, source, line, column, name] = decodeSegment(segment);
      generatedColumn += advance;
      const isMapped = source !== undefined;
      at.source += source ?? 0;
      at.line += line ?? 0;
      at.column += column ?? 0;
      at.name += name ?? 0;
      if (!lines.has(generatedLine)) lines.set(generatedLine, []);
      lines.get(generatedLine).push({
        generatedLine,
        generatedColumn,
        originalSource: isMapped ? payload.sources?.[at.source] : undefined,
        originalLine: isMapped ? at.line : undefined,
        originalColumn: isMapped ? at.column : undefined,
        name: name === undefined ? undefined : payload.names?.[at.name],
      });
    }
  });
  return lines;
}

const copyOf = (payload) =>
  Object.fromEntries(
    Object.entries(payload).map(([key, value]) => [key, Array.isArray(value) ? [...value] : value]),
  );

export class SourceMap {
  #payload;
  #lineLengths;
  #sortedEntries;

  constructor(payload, { lineLengths } = {}) {
    validateObject(payload, 'payload');
    this.#payload = copyOf(payload);
    if (Array.isArray(lineLengths) && lineLengths.length > 0) this.#lineLengths = [...lineLengths];
  }

  get payload() {
    return copyOf(this.#payload);
  }

  get lineLengths() {
    return this.#lineLengths && [...this.#lineLengths];
  }

  get #entries() {
    this.#sortedEntries ??= [...collectEntries(this.#payload, new Map())]
      .sort(([a], [b]) => a - b)
      .flatMap(([, entries]) => entries.sort((a, b) => a.generatedColumn - b.generatedColumn));
    return this.#sortedEntries;
  }

  /** The last entry at or before a position, counted from 0, or `{}`. */
  findEntry(line, column) {
    const entries = this.#entries;
    let low = 0;
    let high = entries.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      const { generatedLine, generatedColumn } = entries[middle];
      if (generatedLine < line || (generatedLine === line && generatedColumn <= column)) low = middle + 1;
      else high = middle;
    }
    return { ...entries[low - 1] };
  }

  /** Where a position of a call site, counted from 1, is in the original source, or `{}`. */
  findOrigin(lineNumber, columnNumber) {
    const entry = this.findEntry(lineNumber - 1, columnNumber - 1);
    if (entry.originalSource === undefined) return {};
    return {
      name: entry.name,
      fileName: entry.originalSource,
      lineNumber: entry.originalLine + lineNumber - entry.generatedLine,
      columnNumber: entry.originalColumn + columnNumber - entry.generatedColumn,
    };
  }
}
