// Moves the ranges of generated code to the files that it was made from.

import { codedError } from '../../internal/errors.js';
import { SourceMap } from '../../module/source-map.js';
import { Lines } from './lines.js';

function offsetOf({ originalLine, originalColumn }, lines) {
  const line = lines.all[originalLine];
  return line && Math.min(line.start + originalColumn, line.end);
}

/** The map's entries for the first and the last character of a range, if both are in one original file. */
function endsOf(range, map, generated) {
  const touched = generated.touchedBy(range);
  if (touched.length === 0) return undefined;
  const entryAt = (line, offset) => map.findEntry(line.number - 1, Math.max(offset - line.start, 0));
  const last = entryAt(touched.at(-1), range.endOffset - 1);
  let first = entryAt(touched[0], range.startOffset);
  // A compiler's preamble has no entries, but the range of the whole script starts there.
  if (!first.originalSource && range.startOffset === 0)
    first = { ...last, originalLine: 0, originalColumn: 0 };
  return first.originalSource && first.originalSource === last.originalSource ? [first, last] : undefined;
}

/**
 * @param {(url: string, text?: string) => Lines | undefined} linesOf
 * @returns {Map<string, object[]>} The functions of each original file, by its URL.
 */
export function mapToOriginals({ url, functions }, { data, lineLengths }, linesOf) {
  if (!data)
    throw codedError(
      Error,
      'ERR_SOURCE_MAP_CORRUPT',
      `The source map for '${url}' does not exist or is corrupt.`,
    );
  for (const [index, text] of (data.sourcesContent ?? []).entries()) linesOf(data.sources[index], text);
  const [map, generated, originals] = [new SourceMap(data), Lines.ofLengths(lineLengths), new Map()];
  for (const fn of functions) {
    let source;
    const ranges = [];
    for (const range of fn.ranges) {
      const [first, last] = endsOf(range, map, generated) ?? [];
      source ??= first?.originalSource;
      if (!first || first.originalSource !== source) continue;
      const lines = linesOf(source);
      if (!lines) {
        const message = `Cannot find '${source}' imported from the source map for '${url}'`;
        throw codedError(Error, 'ERR_SOURCE_MAP_MISSING_SOURCE', message);
      }
      const [startOffset, lastOffset] = [offsetOf(first, lines), offsetOf(last, lines)];
      if (startOffset === undefined || lastOffset === undefined) continue;
      for (const line of lines.all.slice(first.originalLine, last.originalLine + 1)) line.count = range.count;
      ranges.push({ startOffset, endOffset: lastOffset + 1, count: range.count });
    }
    if (ranges.length === 0) continue;
    if (!originals.has(source)) originals.set(source, []);
    originals.get(source).push({ ...fn, ranges });
  }
  return originals;
}
