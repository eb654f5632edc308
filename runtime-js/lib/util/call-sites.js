// `util.getCallSites`, and the call sites that other modules report.

import { load } from 'native:loader';
import { validateBoolean, validateNumber, validateObject } from '../internal/validators.js';

const MAX_FRAMES = 200;

/** The innermost `count` frames below the call of `boundary`, as the engine's call site objects. */
export function captureCallSites(count, boundary) {
  const { prepareStackTrace, stackTraceLimit } = Error;
  const holder = {};
  try {
    Reflect.set(Error, 'prepareStackTrace', (_, sites) => sites);
    Reflect.set(Error, 'stackTraceLimit', count);
    Error.captureStackTrace?.(holder, boundary);
    // A frozen `Error` refuses the hook, and then there are no sites to give.
    return Array.isArray(holder.stack) ? holder.stack : [];
  } finally {
    Reflect.set(Error, 'prepareStackTrace', prepareStackTrace);
    Reflect.set(Error, 'stackTraceLimit', stackTraceLimit);
  }
}

export function getCallSites(frameCount = 10, options = undefined) {
  if (options === undefined && typeof frameCount === 'object') return collect(10, frameCount);
  return collect(frameCount, options === undefined ? {} : options);
}

function collect(frameCount, options) {
  validateObject(options, 'options');
  if (options.sourceMap !== undefined) validateBoolean(options.sourceMap, 'options.sourceMap');
  validateNumber(frameCount, 'frameCount', 1, MAX_FRAMES);
  const sites = captureCallSites(frameCount, getCallSites).map((site) => ({
    __proto__: null,
    functionName: site.getFunctionName() ?? '',
    scriptId: scriptIdOf(site.getFileName()),
    scriptName: site.getFileName() ?? '',
    lineNumber: site.getLineNumber(),
    columnNumber: site.getColumnNumber(),
    column: site.getColumnNumber(),
  }));
  return (options.sourceMap ?? process.sourceMapsEnabled) ? sites.map(toOriginal) : sites;
}

function toOriginal(site) {
  const map = load('module/source-maps.js').findSourceMap(site.scriptName);
  const entry = map?.findEntry(site.lineNumber - 1, site.columnNumber - 1);
  if (entry?.originalSource === undefined) return site;
  const column = entry.originalColumn + 1;
  return Object.assign(site, {
    scriptName: entry.originalSource,
    lineNumber: entry.originalLine + 1,
    columnNumber: column,
    column,
  });
}

const scriptIds = new Map();

function scriptIdOf(name) {
  if (!scriptIds.has(name)) scriptIds.set(name, String(scriptIds.size + 1));
  return scriptIds.get(name);
}
