import { requireBuiltin } from 'native:loader';
import { defineLazy } from '../internal/lazy.js';
import { warnPending } from '../util/deprecate.js';
import { isValidSyntax, Recoverable } from './evaluate.js';
import { REPL_MODE_SLOPPY, REPL_MODE_STRICT, REPLServer, writer } from './server.js';

const start = (options) => new REPLServer(options);

const repl = { start, writer, REPLServer, REPL_MODE_SLOPPY, REPL_MODE_STRICT, Recoverable, isValidSyntax };

const isBare = (name) => !name.startsWith('_') && !name.startsWith('node:');
defineLazy(repl, 'builtinModules', () => {
  warnPending('repl.builtinModules is deprecated. Check module.builtinModules instead', 'DEP0191');
  return requireBuiltin('module').builtinModules.filter(isBare);
});

export default repl;
