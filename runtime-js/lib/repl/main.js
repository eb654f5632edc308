// The REPL of `coil` with no script, or with `-i`.

import { load, requireBuiltin } from 'native:loader';
import { runtimeOptions } from 'native:options';
import { validateObject } from '../internal/validators.js';
import { inspect } from '../util/inspect/index.js';
import { INTERNAL_DEFAULT_LOADER } from '../vm/options.js';
import { runSource } from '../vm/script.js';
import { workingDirectory } from './context.js';
import { REPL_MODE_SLOPPY, REPL_MODE_STRICT, STANDALONE, writer } from './settings.js';

const HISTORY_SIZE = 1000;
const INVALID_ARGUMENT = 9;

/** Node's own file is used only where a variable names it. */
function keepHistory(repl) {
  const { COIL_REPL_HISTORY, NODE_REPL_HISTORY, NODE_REPL_HISTORY_SIZE } = process.env;
  const { COIL_FORMAT, setUpHistory } = load('repl/history.js');
  const size = Number(NODE_REPL_HISTORY_SIZE) >= 1 ? Math.floor(NODE_REPL_HISTORY_SIZE) : HISTORY_SIZE;
  const isNodes = COIL_REPL_HISTORY === undefined && NODE_REPL_HISTORY !== undefined;
  const config = { filePath: COIL_REPL_HISTORY ?? NODE_REPL_HISTORY, size };
  setUpHistory(repl, config, undefined, isNodes ? undefined : COIL_FORMAT);
}

/** A program that drives the REPL through pipes waits for Node's words. */
function greet() {
  const node = `Node.js ${process.version}`;
  const name = process.stdout.isTTY ? `Coil ${process.versions.coil} (${node})` : node;
  process.stdout.write(`Welcome to ${name}.\nType ".help" for more information.\n`);
}

function startRepl() {
  const { NODE_REPL_MODE, NODE_NO_READLINE } = process.env;
  const module = requireBuiltin('repl');
  const repl = module.start({
    [STANDALONE]: true,
    useGlobal: true,
    breakEvalOnSigint: true,
    allowBlockingCompletions: true,
    terminal: Number.parseInt(NODE_NO_READLINE, 10) ? false : undefined,
    replMode: NODE_REPL_MODE?.trim().toLowerCase() === 'strict' ? REPL_MODE_STRICT : REPL_MODE_SLOPPY,
  });
  Object.assign(module, { repl });
  Object.defineProperty(inspect, 'replDefaults', {
    configurable: true,
    enumerable: true,
    get: () => writer.options,
    set(options) {
      validateObject(options, 'options');
      Object.assign(writer.options, options);
    },
  });
  if (repl.terminal) keepHistory(repl);
  return repl.on('exit', () => process.exit());
}

/** @param {string} [code] What `--eval` or `--print` gave. */
export function runRepl(code, prints) {
  if (runtimeOptions.modules.inputType) {
    process.stderr.write('Cannot specify --input-type for REPL\n');
    process.exit(INVALID_ARGUMENT);
  }
  const external = process.env.NODE_REPL_EXTERNAL_MODULE;
  if (external) {
    requireBuiltin('module').createRequire(`${workingDirectory()}/<repl>`)(external);
    return;
  }
  greet();
  const repl = startRepl();
  if (code === undefined) return;
  repl._domain.run(() => {
    const options = {
      filename: '[eval]',
      displayErrors: false,
      importModuleDynamically: INTERNAL_DEFAULT_LOADER,
    };
    const value = runSource(code, undefined, options);
    if (prints) console.log(value);
  });
}
