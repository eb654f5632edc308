// What all the REPLs of a program share: the modes, and the default way to show a value.

import { runtimeOptions } from 'native:options';
import { inspect } from '../util/inspect/index.js';

export const REPL_MODE_SLOPPY = Symbol('repl-sloppy');
export const REPL_MODE_STRICT = Symbol('repl-strict');

/** An option that marks the command's own REPL, which may take over the process's uncaught errors. */
export const STANDALONE = Symbol('standalone');

export const CONTINUATION_PROMPT = '| ';

export const isStrict = (repl) => repl.replMode === REPL_MODE_STRICT || runtimeOptions.program.useStrict;

export const writer = (value) => inspect(value, writer.options);
writer.options = { ...inspect.defaultOptions, showProxy: true };
