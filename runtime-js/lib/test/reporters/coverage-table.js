// The table of coverage that the `spec` and `tap` reporters print.

import path from '../../path/index.js';

const COLUMNS = {
  'line %': 'coveredLinePercent',
  'branch %': 'coveredBranchPercent',
  'funcs %': 'coveredFunctionPercent',
};
const [TOTAL, UNCOVERED] = ['all files', 'uncovered lines'];
/** What the figures and their separators take. */
const FIGURES_WIDTH = Object.keys(COLUMNS).reduce((sum, name) => sum + name.length + 3, 0);

const colorOf = (percent) => (percent > 90 ? 'green' : percent > 50 ? 'yellow' : 'red');
const widest = (texts) => texts.reduce((most, text) => Math.max(most, text.length), 0);

/** Such as `3 7-9`. */
function uncoveredLines({ lines }) {
  const runs = [];
  for (const { line } of lines.filter(({ count }) => count === 0)) {
    if (runs.at(-1)?.last === line - 1) runs.at(-1).last = line;
    else runs.push({ first: line, last: line });
  }
  return runs.map(({ first, last }) => (first === last ? first : `${first}-${last}`)).join(' ');
}

/** A row for each folder and file, each under its folder. */
function rowsOf({ files, workingDirectory }) {
  const top = new Map();
  for (const file of files) {
    const names = path.relative(workingDirectory, file.path).split(path.sep);
    const enter = (folder, name) => folder.get(name) ?? folder.set(name, new Map()).get(name);
    names.slice(0, -1).reduce(enter, top).set(names.at(-1), file);
  }
  const list = (folder, depth) =>
    [...folder].flatMap(([name, entry]) =>
      entry instanceof Map
        ? [{ depth, name, uncovered: '' }, ...list(entry, depth + 1)]
        : [{ depth, name, file: entry, uncovered: uncoveredLines(entry) }],
    );
  return list(top, 0);
}

/** The widths of the first and last columns, which share what the terminal has left. */
function fit(rows, room) {
  const deepest = rows.reduce((most, { depth }) => Math.max(most, depth), 0);
  const names = Math.max(deepest + widest(rows.map(({ name }) => name)), TOTAL.length);
  const uncovered = widest([UNCOVERED, ...rows.map((row) => row.uncovered)]);
  if (names + uncovered <= room) return [names, uncovered];
  const forNames = Math.min(names, Math.max(room - UNCOVERED.length, 20));
  return [forNames, Math.max(room - forNames, 1)];
}

/** @param {(color: string, text: string) => string} paint */
export function coverageTable(summary, prefix, paint) {
  const rows = rowsOf(summary);
  const room = (process.stdout.columns || Infinity) - prefix.length - FIGURES_WIDTH - 4;
  const [nameWidth, uncoveredWidth] = fit(rows, room);
  const rule = '-'.repeat(nameWidth + FIGURES_WIDTH + uncoveredWidth + 4);

  function row(label, cell, uncovered) {
    const cells = Object.entries(COLUMNS).map(([title, key]) => cell(title, key));
    const last = uncovered.length > uncoveredWidth ? `${uncovered.slice(0, uncoveredWidth - 1)}…` : uncovered;
    return [label, ...cells, last].join(' | ');
  }
  const figuresOf = (counts) => (title, key) =>
    counts
      ? paint(colorOf(counts[key]), counts[key].toFixed(2).padStart(title.length))
      : ' '.repeat(title.length);

  function entry({ depth, name, file, uncovered }) {
    const width = Math.max(nameWidth - depth, 2);
    const text = (name.length > width ? `…${name.slice(1 - width)}` : name).padEnd(width);
    const mean = file && Object.values(COLUMNS).reduce((sum, key) => sum + file[key], 0) / 3;
    return row(' '.repeat(depth) + (file ? paint(colorOf(mean), text) : text), figuresOf(file), uncovered);
  }

  const lines = [
    'start of coverage report',
    rule,
    row('file'.padEnd(nameWidth), (title) => title, UNCOVERED),
    rule,
    ...rows.map(entry),
    rule,
    row(TOTAL.padEnd(nameWidth), figuresOf(summary.totals), ''),
    rule,
    'end of coverage report',
  ];
  return lines.map((line) => prefix + line);
}
