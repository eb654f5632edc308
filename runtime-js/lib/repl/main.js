// The REPL of `coil` with no script.

import { requireBuiltin } from 'native:loader';
import * as binding from 'native:repl';
import EventEmitter from '../events/index.js';
import { warnNoEffect } from '../internal/no-effect.js';
import { REPL_MODE_SLOPPY, REPL_MODE_STRICT, REPLServer } from './server.js';

const isStrict = process.env.NODE_REPL_MODE?.trim().toLowerCase() === 'strict';
const OPTIONS = {
  useGlobal: true,
  breakEvalOnSigint: true,
  replMode: isStrict ? REPL_MODE_STRICT : REPL_MODE_SLOPPY,
};

/** An empty variable turns the history file off. Node's own file is left alone, since its format differs. */
function historyPath() {
  const { COIL_REPL_HISTORY, NODE_REPL_HISTORY } = process.env;
  if (COIL_REPL_HISTORY !== undefined) return COIL_REPL_HISTORY || undefined;
  if (NODE_REPL_HISTORY?.trim() === '') return undefined;
  if (NODE_REPL_HISTORY) warnNoEffect('The path in NODE_REPL_HISTORY', 'use COIL_REPL_HISTORY');
  return `${requireBuiltin('os').homedir()}/.coil_repl_history`;
}

/** Gets its lines from the editor on the other thread, which owns standard input. */
class TerminalRepl extends REPLServer {
  constructor() {
    const input = Object.assign(new EventEmitter(), { pause() {}, resume() {} });
    super({ ...OPTIONS, input, terminal: false, useColors: process.stdout.hasColors() });
    this.once('close', binding.closeEditor);
  }

  prompt() {
    if (!this.isPrompting) binding.showPrompt(this.getPrompt());
    this.isPrompting = true;
  }

  onEditorEvent(name, text) {
    if (name === 'complete') {
      let [candidates, replaced] = [[], ''];
      try {
        [candidates, replaced] = this.completer(text);
      } finally {
        binding.sendCompletions(replaced, candidates);
      }
      return;
    }
    this.isPrompting = false;
    if (name === 'line') this.write(`${text}\n`);
    else if (name === 'interrupt') this.emit('SIGINT');
    else this.close();
  }
}

function createRepl() {
  const { isatty } = requireBuiltin('tty');
  if (Number.parseInt(process.env.NODE_NO_READLINE, 10))
    return new REPLServer({ ...OPTIONS, terminal: false });
  if (!binding.openEditor || !isatty(0) || !isatty(1)) return new REPLServer(OPTIONS);
  binding.openEditor(historyPath(), (name, text) => repl.onEditorEvent(name, text));
  const repl = new TerminalRepl();
  return repl;
}

export function runRepl() {
  const external = process.env.NODE_REPL_EXTERNAL_MODULE;
  if (external) {
    requireBuiltin('module').createRequire(`${process.cwd()}/<repl>`)(external);
    return;
  }
  process.stdout.write(
    `Welcome to Coil ${process.versions.coil} (Node.js ${process.version}).\nType ".help" for more information.\n`,
  );
  const repl = createRepl();
  // An error in a timer, or a rejection that nobody handles, must not end the session.
  process.on('uncaughtException', (error) => {
    repl._printError(error);
    repl.displayPrompt(true);
  });
  repl.on('exit', () => process.exit());
}
