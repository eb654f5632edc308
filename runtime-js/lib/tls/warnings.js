const warned = new Set();

export function warnOnce(message, ...rest) {
  if (!warned.has(message)) process.emitWarning(message, ...rest);
  warned.add(message);
}
