// Turns reports in V8's format into the lines, branches and functions of each file: the data of `test:coverage`.

import { load } from 'native:loader';
import fs from '../../fs/index.js';
import path from '../../path/index.js';
import { fileURLToPath } from '../../url/convert.js';
import { Lines } from './lines.js';
import { MergedScript } from './merge.js';

const KINDS = ['Line', 'Branch', 'Function'];
const { readFileSync } = fs;

function matchesAny(url, globs, cwd) {
  const file = fileURLToPath(url);
  return globs.some(
    (glob) => path.matchesGlob(path.relative(cwd, file), glob) || path.matchesGlob(file, glob),
  );
}

const isExcluded = (url, { cwd, exclude }) => !url.startsWith('file:') || matchesAny(url, exclude, cwd);

function isReported(url, settings) {
  const { cwd, include } = settings;
  if (isExcluded(url, settings)) return false;
  return include.length > 0 ? matchesAny(url, include, cwd) : !url.includes('/node_modules/');
}

/** Gives a function that reads each file once. One that has gone, or that a loader made up, has no lines. */
function lineReader() {
  const known = new Map();
  return (url, text) => {
    if (!known.has(url)) {
      try {
        known.set(url, new Lines(text ?? readFileSync(fileURLToPath(url), 'utf8')));
      } catch {
        return undefined;
      }
    }
    return known.get(url);
  };
}

/** @param {(name: string) => number} count Gives `totalLineCount` and the like. */
function figures(count) {
  const percent = (kind) => {
    const total = count(`total${kind}Count`);
    return total === 0 ? 100 : (count(`covered${kind}Count`) / total) * 100;
  };
  const names = ['total', 'covered'].flatMap((word) => KINDS.map((kind) => `${word}${kind}Count`));
  return Object.fromEntries([
    ...names.map((name) => [name, count(name)]),
    ...KINDS.map((kind) => [`covered${kind}Percent`, percent(kind)]),
  ]);
}

function summarizeFile(url, script, source) {
  const [functions, branches] = [[], []];
  let [coveredFunctionCount, coveredBranchCount] = [0, 0];
  for (const [index, { functionName, ranges, isBlockCoverage }] of script.functions.entries()) {
    const blocks = ranges.map((range) => {
      const touched = source.apply(range);
      const isCovered = range.count > 0 || touched.every((line) => line.isIgnored);
      return { line: touched[0]?.number, count: range.count, isCovered };
    });
    for (const { line, count, isCovered } of isBlockCoverage ? blocks : []) {
      branches.push({ line, count });
      if (isCovered) coveredBranchCount++;
    }
    // The first is the script itself.
    if (index === 0 || blocks.length === 0) continue;
    const count = blocks.reduce((most, block) => Math.max(most, block.count), 0);
    functions.push({ name: functionName, count, line: blocks[0].line });
    if (blocks[0].isCovered) coveredFunctionCount++;
  }
  const counts = {
    totalLineCount: source.all.length,
    totalBranchCount: branches.length,
    totalFunctionCount: functions.length,
    coveredLineCount: source.all.filter((line) => line.count > 0 || line.isIgnored).length,
    coveredBranchCount,
    coveredFunctionCount,
  };
  const lines = source.all
    .filter((line) => !line.isIgnored)
    .map(({ number, count }) => ({ line: number, count }));
  return { path: fileURLToPath(url), ...figures((name) => counts[name]), functions, branches, lines };
}

export function summarize(reports, settings) {
  const [scripts, linesOf] = [new Map(), lineReader()];
  for (const report of reports) {
    for (const script of report.result) {
      const map = settings.sourceMaps && report['source-map-cache']?.[script.url];
      const parts =
        map && !script.url.includes('/node_modules/') && !isExcluded(script.url, settings)
          ? load('test/coverage/source-maps.js').mapToOriginals(script, map, linesOf)
          : [[script.url, script.functions]];
      for (const [url, functions] of parts) {
        if (!scripts.has(url)) scripts.set(url, isReported(url, settings) ? new MergedScript() : undefined);
        scripts.get(url)?.add(functions);
      }
    }
  }
  const files = [...scripts]
    .filter(([url, script]) => script && linesOf(url))
    .map(([url, script]) => summarizeFile(url, script, linesOf(url)))
    .sort((a, b) => a.path.localeCompare(b.path));
  const totals = figures((name) => files.reduce((sum, file) => sum + file[name], 0));
  return { workingDirectory: settings.cwd, files, totals, thresholds: settings.thresholds };
}
