// The scripts that the debugger knows, and the clients that have it enabled.

import * as native from 'native:protocol';
import { ProtocolError, requireParameter } from '../errors.js';
import { auxDataOf } from './contexts.js';

/** The parameters of `Debugger.scriptParsed`, by id. */
export const scripts = new Map();
/** The `Client` of each connection whose `Debugger` domain is enabled. */
export const clients = new Set();

const isBuiltin = ({ embedderName }) => embedderName.startsWith('node:');

/** Steps pass through Coil's own JavaScript, and through what every client ignores. */
export function updateIgnoring(script) {
  const isIgnored = isBuiltin(script) || [...clients].every((client) => client.ignoresAll(script));
  native.ignoreScript(Number(script.scriptId), isIgnored);
}

export const isInBuiltin = ({ scriptId }) => isBuiltin(scripts.get(scriptId));

/** Code that is evaluated in a frame is not announced, and a client that meets its id would wait for it. */
export const isMentionable = ({ scriptId }) => clients.size === 0 || scripts.has(scriptId);

/** Tells the clients of the scripts that are new, and returns those. */
export function announceScripts() {
  const added = native.takeScripts().map(({ id, url, sourceUrl, ...facts }) => ({
    scriptId: `${id}`,
    url: sourceUrl !== undefined && native.urlOf(sourceUrl) !== url ? sourceUrl : url,
    ...facts,
    executionContextAuxData: auxDataOf(facts.executionContextId),
    isLiveEdit: false,
    hasSourceURL: sourceUrl !== undefined,
    scriptLanguage: 'JavaScript',
    embedderName: url,
  }));
  for (const script of added) {
    scripts.set(script.scriptId, script);
    updateIgnoring(script);
  }
  // Builtins have waited for this moment, and the script that has brought it about comes first.
  for (const script of added.toSorted((a, b) => isBuiltin(a) - isBuiltin(b))) {
    for (const client of [...clients]) client.announce(script);
  }
  return added;
}

export function scriptOf(params) {
  const script = scripts.get(requireParameter(params, 'scriptId', 'string'));
  if (script === undefined) throw new ProtocolError(`No script for id: ${params.scriptId}`);
  return script;
}

/** Orders two places of one script. */
export const comparePlaces = (a, b) => a.lineNumber - b.lineNumber || a.columnNumber - b.columnNumber;

/** The line and the column of a command's parameters. */
export function placeOf(params) {
  const lineNumber = requireParameter(params, 'lineNumber', 'integer');
  const columnNumber =
    params.columnNumber === undefined ? 0 : requireParameter(params, 'columnNumber', 'integer');
  if (lineNumber < 0 || columnNumber < 0) throw new ProtocolError('Line and column must not be negative');
  return { lineNumber, columnNumber };
}

export const locationOf = ({ scriptId, lineNumber, columnNumber }) => ({
  scriptId,
  lineNumber,
  columnNumber,
});
