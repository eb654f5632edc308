// node:repl

import { warnPending } from '../util/deprecate.js';
import { autoloaded } from './context.js';
import { isValidSyntax, Recoverable } from './input.js';
import { REPLServer } from './server.js';
import { REPL_MODE_SLOPPY, REPL_MODE_STRICT, writer } from './settings.js';

function start(prompt, stream, evaluate, useGlobal, ignoreUndefined, replMode) {
  return new REPLServer(prompt, stream, evaluate, useGlobal, ignoreUndefined, replMode);
}

const repl = { start, writer, REPLServer, REPL_MODE_SLOPPY, REPL_MODE_STRICT, Recoverable, isValidSyntax };

for (const [name, code] of [
  ['builtinModules', 'DEP0191'],
  ['_builtinLibs', 'DEP0142'],
]) {
  const warn = () => warnPending(`repl.${name} is deprecated. Check module.builtinModules instead`, code);
  Object.defineProperty(repl, name, {
    configurable: true,
    get() {
      warn();
      return autoloaded.names;
    },
    set(names) {
      warn();
      autoloaded.names = names;
    },
  });
}

export default repl;
