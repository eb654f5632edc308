// The `lcov` reporter: coverage as a tracefile, and nothing of the tests.

import path from '../../path/index.js';

const oneLine = (text) => text.replace(/[\r\n]/g, ' ');

function record(file, folder) {
  const functions = file.functions.map((fn, index) => ({
    ...fn,
    name: oneLine(fn.name || `anonymous_${index}`),
  }));
  return [
    `SF:${oneLine(path.relative(folder, file.path))}`,
    ...functions.map(({ line, name }) => `FN:${line},${name}`),
    ...functions.map(({ count, name }) => `FNDA:${count},${name}`),
    `FNF:${file.totalFunctionCount}`,
    `FNH:${file.coveredFunctionCount}`,
    ...file.branches.map(({ line, count }, index) => `BRDA:${line},${index},0,${count}`),
    `BRF:${file.totalBranchCount}`,
    `BRH:${file.coveredBranchCount}`,
    ...file.lines.map(({ line, count }) => `DA:${line},${count}`),
    `LH:${file.coveredLineCount}`,
    `LF:${file.totalLineCount}`,
    'end_of_record',
  ];
}

export class Formatter {
  format(type, data) {
    if (type !== 'test:coverage') return '';
    const { files, workingDirectory } = data.summary;
    return ['TN:', ...files.flatMap((file) => record(file, workingDirectory)), ''].join('\n');
  }

  finish() {
    return '';
  }
}
