// Where a test or a hook is declared.

import { load } from 'native:loader';
import { runtimeOptions } from 'native:options';
import { captureCallSites } from '../util/call-sites.js';

const pathOf = (name) => (name.startsWith('file:') ? load('url/convert.js').fileURLToPath(name) : name);

/** @param {Function} caller The function that the script called. */
export function locationOf(caller) {
  const [site] = captureCallSites(1, caller);
  const name = site?.getFileName();
  if (!name) return undefined;
  const [line, column] = [site.getLineNumber(), site.getColumnNumber()];
  const entry =
    runtimeOptions.modules.enableSourceMaps &&
    load('module/source-maps.js')
      .findSourceMap(name)
      ?.findEntry(line - 1, column - 1);
  if (!entry?.originalSource) return { line, column, file: pathOf(name) };
  return {
    line: entry.originalLine + 1,
    column: entry.originalColumn + 1,
    file: pathOf(entry.originalSource),
  };
}
