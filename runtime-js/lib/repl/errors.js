// How the REPL shows an uncaught error.

import { kindOf } from 'native:util';
import { writer } from './settings.js';

const FRAME = /^\s+at /;
/** The input's top level has no name, and neither has a callback that it gave away. */
const NAMELESS_INPUT = /^\s+at (?:async )?(?:.*<anonymous> \()?REPL\d+:\d+:\d+\)?$/;
const OWN_FRAME = /^\s+at (?:runScript |.*\bnode:internal\/repl\/)/;
const HEADLINE = /^\[?(?:[A-Z][a-z0-9_]*)*Error/;
const STATIC_IMPORT = 'Cannot use import statement outside a module';

/** Drops the frames from the input outwards, which say nothing new. */
function withoutOuterFrames(stack) {
  const lines = stack.split('\n');
  const input = lines.findLastIndex((line) => NAMELESS_INPUT.test(line));
  const cut = input === -1 ? lines.findIndex((line) => OWN_FRAME.test(line)) : input;
  return cut === -1 ? stack : lines.slice(0, cut).join('\n');
}

/** A stack is made when it is first read, so a program's own formatter can be given the inner frames alone. */
function readStack(error) {
  const format = Error.prepareStackTrace;
  if (typeof format !== 'function') return error.stack;
  const isInput = (site) => !site.getFunctionName() && /^REPL\d+$/.test(site.getFileName());
  Reflect.set(Error, 'prepareStackTrace', (subject, sites) => {
    const cut = sites.findLastIndex(isInput);
    return format.call(Error, subject, cut === -1 ? sites : sites.slice(0, cut));
  });
  try {
    return error.stack;
  } finally {
    Reflect.set(Error, 'prepareStackTrace', format);
  }
}

/** What does the work of the `import` statement in `line`. */
function asDynamicImport(line) {
  const [, clause, specifier] = /\bimport\b([^'"]*?)(?:\bfrom\s*)?['"]([^'"]*)['"]/.exec(line) ?? [];
  if (specifier === undefined) return 'await import(...)';
  const call = `await import(${JSON.stringify(specifier)});`;
  const namespace = /\*\s*as\s+(\S+)/.exec(clause)?.[1];
  if (namespace) return `const ${namespace} = ${call}`;
  const [first, listed = ''] = clause.split(/[{}]/);
  const defaultName = first.replace(',', '').trim();
  const names = listed.split(',').map((name) => name.trim().replace(/\s+as\s+/, ': '));
  const bindings = [defaultName && `default: ${defaultName}`, ...names].filter(Boolean);
  return bindings.length > 0 ? `const { ${bindings.join(', ')} } = ${call}` : call;
}

function tidySyntaxError(error, stack) {
  const lines = stack.replace(/^REPL\d+:\d+\n/, '').split('\n');
  const text = lines.filter((line) => !FRAME.test(line)).join('\n');
  if (error.message !== STATIC_IMPORT || !stack.startsWith('REPL')) return text;
  const advice = `alternatively use dynamic import: ${asDynamicImport(lines[0])}`;
  error.message = `Cannot use import statement inside the Node.js REPL, ${advice}`;
  return text.replace(STATIC_IMPORT, () => error.message);
}

function tidy(error) {
  if (error.domainThrown) {
    Reflect.deleteProperty(error, 'domain');
    Reflect.deleteProperty(error, 'domainThrown');
  }
  const stack = readStack(error);
  if (typeof stack !== 'string') return;
  Reflect.set(
    error,
    'stack',
    error.name === 'SyntaxError' ? tidySyntaxError(error, stack) : withoutOuterFrames(stack),
  );
}

function show(error, repl) {
  try {
    if (kindOf(error) !== 'Error') return `${repl.writer(error)}`;
    tidy(error);
    // An error without frames prints in brackets.
    return `${repl.writer(error)}`.replace(/^\[(.*)\]$/s, '$1');
  } catch {
    return '[a value that throws when it is shown]';
  }
}

/** The text, with its line break. It also shortens the error's `stack`, which `_error` then shows. */
export function describeUncaught(error, repl) {
  const lines = show(error, repl).split('\n');
  const found = lines.findIndex((line) => HEADLINE.test(line));
  const at = Math.max(found, 0);
  const fits = found === -1 ? lines.length === 1 : lines[at].length <= writer.options.breakLength;
  lines[at] = `Uncaught${fits ? ' ' : ':\n'}${lines[at]}`;
  return `${lines.join('\n')}\n`;
}
