// Finds the test files of a run.

import fs from '../fs/index.js';
import { outOfRange } from '../internal/errors.js';
import { validateInteger, validateObject } from '../internal/validators.js';
import path from '../path/index.js';
import { DEFAULT_PATTERN } from './settings.js';

const isFile = (file) => fs.existsSync(file) && fs.statSync(file).isFile();
const isInstalled = (entry) => path.basename(entry) === 'node_modules';

/** Paths from `cwd`, sorted. The name of a file is taken as it is, whatever characters it has. */
export function findTestFiles(patterns, cwd) {
  const expand = (pattern) =>
    isFile(path.resolve(cwd, pattern)) ? [pattern] : fs.globSync(pattern, { cwd, exclude: isInstalled });
  const found = (patterns.length > 0 ? patterns : [DEFAULT_PATTERN]).flatMap(expand);
  return [...new Set(found)].filter((file) => isFile(path.resolve(cwd, file))).sort();
}

export function shardOf(files, shard) {
  if (shard === undefined || shard === null) return files;
  validateObject(shard, 'options.shard');
  const { index, total } = shard;
  validateInteger(total, 'options.shard.total', 1);
  validateInteger(index, 'options.shard.index');
  if (index < 1 || index > total) throw outOfRange('options.shard.index', `>= 1 && <= ${total}`, index);
  return files.filter((_, position) => position % total === index - 1);
}
