// `util.debuglog`: logging that `NODE_DEBUG` turns on.

import { load } from 'native:loader';

const SENSITIVE_SECTIONS = ['HTTP', 'HTTP2'];
const patterns = (process.env.NODE_DEBUG ?? '').toUpperCase().split(',').filter(Boolean);

function isEnabled(section) {
  return patterns.some((pattern) => {
    const literals = pattern.split('*').map((literal) => literal.replace(/\W/g, '\\$&'));
    return new RegExp(`^${literals.join('.*')}$`).test(section);
  });
}

function createWriter(section) {
  if (SENSITIVE_SECTIONS.includes(section)) {
    process.emitWarning(
      `Setting the NODE_DEBUG environment variable to '${section.toLowerCase()}' can expose sensitive data (such as passwords, tokens and authentication headers) in the resulting log.`,
    );
  }
  const { formatList } = load('util/format.js');
  return (...values) => {
    const options = { colors: load('util/colors.js').hasColors(process.stderr) };
    process.stderr.write(
      `${section} ${formatList(options, [process.pid])}: ${formatList(options, values)}\n`,
    );
  };
}

/** @param {(log: Function) => void} [callback] Is given, on the first call, a logger that does no further checks. */
export function debuglog(name, callback) {
  const section = String(name).toUpperCase();
  const enabled = isEnabled(section);
  const withEnabled = (log) =>
    Object.defineProperty(log, 'enabled', { get: () => enabled, enumerable: true, configurable: true });
  let write;
  return withEnabled(function logger(...values) {
    if (write === undefined) {
      write = enabled ? createWriter(section) : () => {};
      if (typeof callback === 'function') callback(withEnabled(write));
    }
    if (enabled) write(...values);
  });
}
