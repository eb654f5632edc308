import { runtimeOptions } from 'native:options';
import { requireBuiltin } from 'native:loader';
import { getEnv, process } from 'native:process';
import { invalidArgType } from '../internal/errors.js';
import { validateString } from '../internal/validators.js';

function readDetails(typeOrOptions, code, origin) {
  if (typeof typeOrOptions === 'function') return { origin: typeOrOptions };
  if (typeOrOptions !== null && typeof typeOrOptions === 'object' && !Array.isArray(typeOrOptions)) {
    const { type, code, ctor, detail } = typeOrOptions;
    return { type: type || 'Warning', code, origin: ctor, detail };
  }
  return typeof code === 'function'
    ? { type: typeOrOptions, origin: code }
    : { type: typeOrOptions, code, origin };
}

function createWarning(message, { type, code, detail, origin }) {
  const warning = new Error(message);
  warning.name = type || 'Warning';
  if (code !== undefined) warning.code = code;
  if (typeof detail === 'string') warning.detail = detail;
  Error.captureStackTrace?.(warning, origin ?? emitWarning);
  return warning;
}

export function emitWarning(given, typeOrOptions, code, origin) {
  const details = readDetails(typeOrOptions, code, origin);
  if (details.type !== undefined) validateString(details.type, 'type');
  if (details.code !== undefined) validateString(details.code, 'code');
  const warning = typeof given === 'string' ? createWarning(given, details) : given;
  if (!(warning instanceof Error)) throw invalidArgType('warning', ['Error', 'string'], given);

  const isDeprecation = warning.name === 'DeprecationWarning';
  if (isDeprecation && process.noDeprecation) return;
  const isFatal = isDeprecation && process.throwDeprecation;
  process.nextTick(() => {
    if (isFatal) throw warning;
    process.emit('warning', warning);
  });
}

let hasGivenHint = false;

function describe(warning, isDeprecation) {
  const isTraced = process.traceProcessWarnings || (isDeprecation && process.traceDeprecation);
  const text =
    typeof warning.toString === 'function' ? warning.toString() : Error.prototype.toString.call(warning);
  // Tools pick warnings out of the output by this prefix.
  const prefix = `(${process.release.name}:${process.pid}) ${warning.code ? `[${warning.code}] ` : ''}`;
  const lines = [prefix + ((isTraced && warning.stack) || text)];
  if (typeof warning.detail === 'string') lines.push(warning.detail);
  if (!isTraced && !hasGivenHint) {
    hasGivenHint = true;
    const flag = isDeprecation ? '--trace-deprecation' : '--trace-warnings';
    lines.push(
      `(Use \`${process.argv0.split('/').pop()} ${flag} ...\` to show where the warning was created)`,
    );
  }
  return lines.join('\n');
}

/** The default listener for 'warning'. */
export function onWarning(warning) {
  if (!(warning instanceof Error) || getEnv('NODE_NO_WARNINGS') === '1') return;
  const isDeprecation = warning.name === 'DeprecationWarning';
  const isDisabled = runtimeOptions.errors.disabledWarnings.some(
    (it) => it === warning.code || it === warning.name,
  );
  if (isDisabled || (isDeprecation && process.noDeprecation)) return;

  const text = describe(warning, isDeprecation);
  const file = runtimeOptions.errors.redirectWarnings ?? getEnv('NODE_REDIRECT_WARNINGS');
  try {
    if (file) return requireBuiltin('fs').appendFileSync(file, `${text}\n`);
  } catch {
    // A warning that cannot go to its file goes to standard error.
  }
  console.error(text);
}
