// Runs a client's code, and describes what came of it.

import { load } from 'native:loader';
import * as native from 'native:protocol';
import { optionalParameter, ProtocolError } from '../errors.js';
import { descriptorOf, isObject } from './descriptions.js';
import { announceScripts, isMentionable, scripts } from './scripts.js';

const COMMAND_LINE_NAMES = /(?<![\w$])(?:require|keys|values|\$_)(?![\w$])/g;

let lastExceptionId = 0;
/** For each connection, the result of its console's last line. */
const lastResults = new WeakMap();

/** The options of `native.evaluate` and `native.invoke` that a command's parameters ask for. */
export function boundsOf(params, contextId) {
  const timeout = optionalParameter(params, 'timeout', 'number');
  return {
    contextId,
    timeout: timeout === undefined ? undefined : Math.min(Math.max(Math.ceil(timeout), 0), 2 ** 31),
    isPure: params.throwOnSideEffect,
    isQuiet: params.silent || params.disableBreaks,
    isConsole: params.replMode,
  };
}

function stackOf(error) {
  const sites = isObject(error) ? native.errorSites(error) : [];
  const shown = sites.filter(([, url]) => !url.startsWith('node:internal/inspector/'));
  const frames = shown.map(([functionName, url, lineNumber, columnNumber]) => {
    const isNamed = (script) => url !== '' && (script.url === url || script.embedderName === url);
    const scriptId = scripts.values().find(isNamed)?.scriptId ?? '0';
    return { functionName, scriptId, url, lineNumber, columnNumber };
  });
  const callFrames = frames.filter(isMentionable);
  return callFrames.length > 0 ? { callFrames } : undefined;
}

/** A `Runtime.ExceptionDetails`. Without a `site`, the place is where the error was made. */
export function exceptionDetails(connection, error, wrapping, site, text = 'Uncaught') {
  announceScripts();
  const stackTrace = stackOf(error);
  const { lineNumber = 0, columnNumber = 0, scriptId, url } = site ?? stackTrace?.callFrames[0] ?? {};
  const exception = connection.objects.wrap(error, { ...wrapping, returnByValue: false });
  const place = {
    lineNumber,
    columnNumber,
    scriptId: isMentionable({ scriptId }) ? scriptId : undefined,
    url: url || undefined,
  };
  return { exceptionId: ++lastExceptionId, text, ...place, stackTrace, exception };
}

/** A command's result, from what `native.evaluate` or `native.invoke` gave. */
export function resultOf(connection, { ending, value, site }, params, contextId) {
  const { objectGroup, returnByValue, generatePreview } = params;
  const wrapping = { objectGroup, returnByValue, generatePreview, contextId };
  function succeeded(result) {
    if (objectGroup === 'console') lastResults.set(connection, result);
    return { result: connection.objects.wrap(result, wrapping) };
  }
  function failed(error, thrownAt, text) {
    const details = exceptionDetails(connection, error, wrapping, thrownAt, text);
    return { result: details.exception, exceptionDetails: details };
  }
  if (ending === 'timedOut') throw new ProtocolError('Execution was terminated');
  if (ending === 'hadEffect') {
    const refusal = new EvalError('Possible side-effect in debug-evaluate');
    refusal.stack = `${refusal}`;
    return failed(refusal, {});
  }
  if (ending === 'threw') return failed(value, site);
  if (!params.awaitPromise || native.kindOf(value) !== 'Promise') return succeeded(value);
  const settled = new Promise((resolve) => {
    const rejected = (error) => resolve(() => failed(error, undefined, 'Uncaught (in promise)'));
    Promise.prototype.then.call(value, (result) => resolve(() => succeeded(result)), rejected);
  });
  return settled.then((describe) => describe());
}

/** Lends the global object those of the console's own names that `source` has, unless it has them itself. */
function withCommandLine(connection, source, contextId, work) {
  const global = native.globalOf(contextId);
  const names = [...new Set(source.match(COMMAND_LINE_NAMES))].filter((name) => !descriptorOf(global, name));
  const lent = names.map((name) => {
    const value =
      name === '$_' ? lastResults.get(connection) : load('inspector/command-line.js').commandLine[name];
    Reflect.defineProperty(global, name, { value, writable: true, configurable: true });
    return [name, value];
  });
  try {
    return work();
  } finally {
    for (const [name, value] of lent) {
      if (descriptorOf(global, name)?.value === value) Reflect.deleteProperty(global, name);
    }
  }
}

export function syntaxErrorSite(source) {
  const [lineNumber, columnNumber] = native.syntaxErrorIn(source) ?? [];
  return lineNumber === undefined ? undefined : { lineNumber, columnNumber };
}

/** A console's line that uses `await`, as a script whose value is a promise. Its declaration, if any, is global. */
function awaitingForm(line) {
  const [, name, rest] = /^\s*(?:(?:let|const|var)\s+([\w$]+)\s*=)?([\s\S]*?)[\s;]*$/.exec(line);
  const expression = name
    ? `var ${name}; (async () => void (${name} = ${rest}\n))()`
    : `(async () => (${rest}\n))()`;
  return [expression, `(async () => {${line}\n})()`].find((form) => !syntaxErrorSite(form));
}

/** Evaluates globally, or in the frame with that index, and gives the command's result. */
export function evaluate(connection, line, params, contextId, frame) {
  const awaiting = params.replMode && /\bawait\b/.test(line) && syntaxErrorSite(line) && awaitingForm(line);
  const source = awaiting || line;
  const run = () => native.evaluate(source, { ...boundsOf(params, contextId), frame });
  const outcome = params.includeCommandLineAPI ? withCommandLine(connection, source, contextId, run) : run();
  if (outcome.ending === 'threw') outcome.site = syntaxErrorSite(source) ?? outcome.site;
  const awaitPromise = Boolean(awaiting) || (params.awaitPromise && !params.replMode);
  return resultOf(connection, outcome, { ...params, awaitPromise }, contextId);
}
