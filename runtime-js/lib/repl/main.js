// The REPL of `coil` with no script.

import { requireBuiltin } from 'native:loader';
import * as binding from 'native:repl';
import EventEmitter from '../events/index.js';
import { REPLServer } from './server.js';

const OPTIONS = { useGlobal: true, breakEvalOnSigint: true };

/** An empty `COIL_REPL_HISTORY` turns the history file off. */
function historyPath() {
  return (
    (process.env.COIL_REPL_HISTORY ?? `${requireBuiltin('os').homedir()}/.coil_repl_history`) || undefined
  );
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
  if (!binding.openEditor || !isatty(0) || !isatty(1)) return new REPLServer(OPTIONS);
  binding.openEditor(historyPath(), (name, text) => repl.onEditorEvent(name, text));
  const repl = new TerminalRepl();
  return repl;
}

export function runRepl() {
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
