// `process.report`: when a diagnostic report is written, and where.

import { load, requireBuiltin } from 'native:loader';
import { runtimeOptions } from 'native:options';
import { process, signalNumber, writeStdio } from 'native:process';
import { threadIdentity } from 'native:worker_threads';
import { codedError } from '../../internal/errors.js';
import { warnNoEffect } from '../../internal/no-effect.js';
import { validateBoolean, validateObject, validateString } from '../../internal/validators.js';

const STREAMS = new Map([
  ['stdout', 1],
  ['stderr', 2],
]);

const content = () => load('process/report/content.js');

const settings = {
  directory: runtimeOptions.report.directory ?? '',
  filename: runtimeOptions.report.filename ?? '',
  compact: runtimeOptions.report.compact,
  excludeNetwork: runtimeOptions.report.excludeNetwork,
  signal: runtimeOptions.report.signal ?? 'SIGUSR2',
  reportOnFatalError: false,
  reportOnSignal: runtimeOptions.report.onSignal,
  reportOnUncaughtException: runtimeOptions.report.onUncaughtException,
  excludeEnv: runtimeOptions.report.excludeEnv,
};

let reportsNamed = 0;
/** The signal that `onSignal` listens for now. */
let heardSignal;

function occasionOf(event, trigger) {
  return { event, trigger, excludeEnv: settings.excludeEnv, excludeNetwork: settings.excludeNetwork };
}

function newFileName() {
  const now = new Date();
  const digits = (...numbers) => numbers.map((number) => `${number}`.padStart(2, '0')).join('');
  const day = digits(now.getFullYear(), now.getMonth() + 1, now.getDate());
  const time = digits(now.getHours(), now.getMinutes(), now.getSeconds());
  const sequence = `${++reportsNamed}`.padStart(3, '0');
  return `report.${day}.${time}.${process.pid}.${threadIdentity()[0]}.${sequence}.json`;
}

/** Returns the file's name, or an empty string if it could not be written. */
function write(event, trigger, error, given) {
  const chosen = given || settings.filename;
  const name = chosen || newFileName();
  const described = content().describeProcess(occasionOf(event, trigger), error, name);
  const text = `${JSON.stringify(described, undefined, settings.compact ? 0 : 2)}\n`;
  if (STREAMS.has(name)) {
    writeStdio(STREAMS.get(name), text);
    return name;
  }
  try {
    requireBuiltin('fs').writeFileSync(settings.directory ? `${settings.directory}/${name}` : name, text);
  } catch (failure) {
    if (failure.code === 'ERR_ACCESS_DENIED' && trigger === 'API') {
      // A name that nobody chose is of no use in a grant.
      throw Object.assign(failure, !chosen && { resource: settings.directory || process.cwd() });
    }
    const folder = settings.directory && ` directory: ${settings.directory}`;
    writeStdio(2, `\nFailed to open Node.js report file: ${name}${folder} (${failure.code})\n`);
    return '';
  }
  writeStdio(2, `\nWriting Node.js report to file: ${name}\nNode.js report completed\n`);
  return name;
}

const onSignal = (signal) => write(signal, 'Signal', '');

function followSignal() {
  if (heardSignal) process.removeListener(heardSignal, onSignal);
  heardSignal = settings.reportOnSignal ? settings.signal : undefined;
  if (heardSignal) process.on(heardSignal, onSignal);
}

function validateSignal(signal) {
  validateString(signal, 'signal');
  if (signalNumber(signal) !== undefined) return;
  const hint = signalNumber(signal.toUpperCase()) ? ' (signals must use all capital letters)' : '';
  throw codedError(TypeError, 'ERR_UNKNOWN_SIGNAL', `Unknown signal: ${signal}${hint}`);
}

function change(name, value) {
  if (name === 'signal') validateSignal(value);
  else if (typeof settings[name] === 'string') validateString(value, name);
  else validateBoolean(value, name.startsWith('reportOn') ? 'trigger' : name);
  if (name === 'reportOnFatalError' && value) warnNoEffect(`process.report.${name}`, 'no report is written');
  settings[name] = value;
  if (name === 'signal' || name === 'reportOnSignal') followSignal();
}

export const report = {
  writeReport(file, error) {
    if (typeof file === 'object' && file !== null) return report.writeReport(undefined, file);
    if (file !== undefined) validateString(file, 'file');
    if (error !== undefined) validateObject(error, 'err');
    return write('JavaScript API', 'API', error ?? content().callStack(), file);
  },

  getReport(error = content().callStack()) {
    validateObject(error, 'err');
    return content().describeProcess(occasionOf('JavaScript API', 'GetReport'), error);
  },
};

for (const name of Object.keys(settings)) {
  Object.defineProperty(report, name, {
    enumerable: true,
    configurable: true,
    get: () => settings[name],
    set: (value) => change(name, value),
  });
}

/** `--report-on-signal` */
export const startFromFlags = () => change('signal', settings.signal);

/** Called once `error` has ended the run. */
export function reportUncaught(error) {
  if (!settings.reportOnUncaughtException) return;
  write(typeof error?.message === 'string' ? error.message : 'Exception', 'Exception', error);
}
