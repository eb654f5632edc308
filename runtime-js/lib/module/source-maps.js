// The source maps of loaded modules, and the stack traces that they translate.

import { load, requireBuiltin } from 'native:loader';
import { configureSourceMaps, sourceMapReference } from 'native:module';
import { runtimeOptions } from 'native:options';
import { validateBoolean, validateObject } from '../internal/validators.js';

const isOnByFlag = runtimeOptions.modules.enableSourceMaps;
let support = Object.freeze({
  __proto__: null,
  enabled: isOnByFlag,
  nodeModules: isOnByFlag,
  generatedCode: isOnByFlag,
});

/** By the URL of their module. One that could not be read is `undefined`. */
const maps = new Map();

export const getSourceMapsSupport = () => support;

export function setSourceMapsSupport(enabled, options = {}) {
  validateBoolean(enabled, 'enabled');
  validateObject(options, 'options');
  const { nodeModules = false, generatedCode = false } = options;
  validateBoolean(nodeModules, 'options.nodeModules');
  validateBoolean(generatedCode, 'options.generatedCode');
  support = Object.freeze({ __proto__: null, enabled, nodeModules, generatedCode });
  configureSourceMaps(enabled, nodeModules);
}

/** `process.setSourceMapsEnabled` */
export function setSourceMapsEnabled(enabled) {
  setSourceMapsSupport(enabled, { nodeModules: true, generatedCode: true });
}

function readMapText(url) {
  if (url.protocol !== 'data:') return requireBuiltin('fs').readFileSync(url, 'utf8');
  const comma = url.pathname.indexOf(',');
  const body = url.pathname.slice(comma + 1);
  return url.pathname.slice(0, comma).endsWith(';base64')
    ? requireBuiltin('buffer').Buffer.from(body, 'base64').toString()
    : decodeURIComponent(body);
}

function readMap([reference, lineLengths], moduleUrl) {
  const { URL } = load('url/url.js');
  const url = new URL(reference, moduleUrl);
  const payload = JSON.parse(readMapText(url).replace(/^\ufeff/, ''));
  const base = url.protocol === 'data:' ? moduleUrl : url;
  const root = payload.sourceRoot ? payload.sourceRoot.replace(/\/?$/, '/') : '';
  payload.sources &&= payload.sources.map((source) => URL.parse(`${root}${source}`, base)?.href ?? source);
  payload.sourceRoot &&= '';
  return new (load('module/source-map.js').SourceMap)(payload, { lineLengths });
}

/** The source map of the loaded module with this path or file URL. A missing or malformed one counts as none. */
export function findSourceMap(path) {
  if (typeof path !== 'string' || path === '' || path.startsWith('node:')) return undefined;
  const { fileURLToPath, pathToFileURL } = load('url/convert.js');
  try {
    const url = /^\w+:/.test(path) ? path : pathToFileURL(path).href;
    if (maps.has(url)) return maps.get(url);
    const reference = sourceMapReference(url) ?? sourceMapReference(fileURLToPath(url));
    if (reference === undefined) return undefined;
    maps.set(url, undefined);
    return maps.set(url, readMap(reference, url)).get(url);
  } catch {
    return undefined;
  }
}

function describeSite(site) {
  const [file, line, column] = [site.getFileName(), site.getLineNumber(), site.getColumnNumber()];
  const entry = findSourceMap(file)?.findEntry(line - 1, column - 1);
  if (entry?.originalSource === undefined) return `${site}`;
  const { originalSource: source, originalLine, originalColumn } = entry;
  const name = source.startsWith('file://') ? load('url/convert.js').fileURLToPath(source) : source;
  return `${site}`.replace(
    `${file}:${line}:${column}`,
    () => `${name}:${originalLine + 1}:${originalColumn + 1}`,
  );
}

/** `Error.prepareStackTrace`, once a module with a source map has loaded. */
export function prepareStackTrace(error, sites) {
  const describe = support.enabled ? describeSite : String;
  return [Error.prototype.toString.call(error), ...sites.map(describe)].join('\n    at ');
}
