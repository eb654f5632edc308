// The loop of one REPL: gathers lines into an input, has it evaluated, and prints what comes of it.

import { requireBuiltin } from 'native:loader';
import { codedError } from '../internal/errors.js';
import { promiseKeepers } from '../process/capture.js';
import { describeUncaught } from './errors.js';
import { prepare, Recoverable } from './input.js';
import { run } from './run.js';
import { isStrict } from './settings.js';

/** `.5` is a number, and `...` is spread. */
export const COMMAND = /^\s*\.([^\s.\d]\S*)(.*)$/s;

let inputCount = 0;

/** The domains of the REPLs that programs have started. Their input must not hide the program's own errors. */
const guestDomains = new WeakSet();

function refuseUncaughtListener(event) {
  if (event !== 'uncaughtException' || !guestDomains.has(process.domain)) return;
  const message = 'Listeners for `uncaughtException` cannot be used in the REPL';
  throw codedError(TypeError, 'ERR_INVALID_REPL_INPUT', message);
}

export class Session {
  /** The lines of the input so far, each with its line break. */
  pending = '';
  /** Whether the REPL has been told to close. */
  isOver = false;
  /** @type {import('./terminal/index.js').Terminal | undefined} */
  terminal;
  #repl;
  #isStandalone;
  #wasInterrupted = false;
  /** Gives up the input that is being awaited, if one is. */
  #stopAwaiting;
  /** What to do about the lines and keys that came meanwhile. */
  #deferred = [];

  constructor(repl, domain, isStandalone) {
    this.#repl = repl;
    this.#isStandalone = isStandalone;
    this.domain = domain ?? requireBuiltin('domain').create();
    this.domain.on('error', (error) => this.#report(error));
    promiseKeepers.add(this.domain);
    if (isStandalone) {
      process.on('uncaughtException', this.#hearStray);
      return;
    }
    guestDomains.add(this.domain);
    if (!process.listeners('newListener').includes(refuseUncaughtListener))
      process.prependListener('newListener', refuseUncaughtListener);
  }

  get isAwaiting() {
    return this.#stopAwaiting !== undefined;
  }

  /** Calls `action` once no input is being awaited. */
  whenIdle(action) {
    if (this.isAwaiting) this.#deferred.push(action);
    else if (!this.isOver) action();
  }

  takeLine(line) {
    this.whenIdle(() => {
      const repl = this.#repl;
      this.#wasInterrupted = false;
      if (repl.editorMode) {
        this.pending += `${line}\n`;
        return;
      }
      const [, keyword, rest] = COMMAND.exec(line) ?? [];
      if (keyword !== undefined && repl.commands[keyword]) {
        repl.commands[keyword].action.call(repl, rest.trim());
      } else if (keyword !== undefined && this.pending === '') {
        repl.output.write('Invalid REPL keyword\n');
        repl.displayPrompt();
      } else {
        this.evaluate(this.pending + line);
      }
    });
  }

  /** @param {boolean} [isWhole] Whether no more lines can follow, so that an unfinished input is an error. */
  evaluate(input, isWhole = false) {
    const repl = this.#repl;
    let hasFinished = false;
    const finish = (error, ...results) => {
      hasFinished = true;
      const isUnfinished = error instanceof Recoverable;
      this.pending = isUnfinished && !isWhole ? `${input}\n` : '';
      if (this.pending !== '') return repl.displayPrompt();
      if (error) return this.#fail(isUnfinished ? (error.err ?? error) : error, input);
      for (const line of input.split('\n')) repl.lines.push(line);
      if (results.length > 0) this.#print(results[0]);
      else repl.displayPrompt();
    };
    try {
      repl.eval(`${input}\n`, repl.context, `REPL${++inputCount}`, finish);
    } catch (error) {
      this.domain.exit();
      if (hasFinished) throw error;
      this.#fail(error);
    }
  }

  /** The `eval` function of a REPL that is given none. */
  defaultEval = (code, context, filename, callback) => {
    if (code === '\n') return callback(null);
    let input;
    let value;
    try {
      input = prepare(code, filename, isStrict(this.#repl));
      value = run(input.script, context, this.#repl);
    } catch (error) {
      return this.#passOn(error, callback);
    }
    if (input.awaits) this.#await(value, callback);
    else callback(null, value);
  };

  #passOn(error, callback) {
    // The input threw inside a domain that it had entered.
    const inner = process.domain === this.domain ? undefined : process.domain;
    if (inner?.listenerCount('error') > 0 && requireBuiltin('domain')._stack.includes(this.domain)) {
      inner.exit();
      inner.emit('error', error);
      callback(null);
    } else if (error) {
      callback(error);
    } else {
      // A callback would take `null` or `0` for success.
      this.#fail(error);
    }
  }

  /** @param {Promise<[unknown] | undefined>} promise */
  #await(promise, callback) {
    const hearsSignal = this.#repl.breakEvalOnSigint;
    const settle = (report) => {
      if (this.#stopAwaiting !== stop) return;
      this.#stopAwaiting = undefined;
      if (hearsSignal) process.off('SIGINT', stop);
      report();
      for (const action of this.#deferred.splice(0)) this.whenIdle(action);
    };
    const stop = () => {
      const message = 'Script execution was interrupted by `SIGINT`';
      this.#deferred.length = 0;
      settle(() => callback(codedError(Error, 'ERR_SCRIPT_EXECUTION_INTERRUPTED', message)));
      if (this.#repl.input.readableEnded) this.#repl.close();
    };
    this.#stopAwaiting = stop;
    if (hearsSignal) process.on('SIGINT', stop);
    promise.then(
      (boxed) => settle(() => callback(null, boxed?.[0])),
      (error) => settle(() => this.#passOn(error, callback)),
    );
  }

  #print(value) {
    const repl = this.#repl;
    if (value !== undefined || !repl.ignoreUndefined) {
      if (!repl.underscoreAssigned) repl.last = value;
      let text;
      try {
        text = repl.writer(value);
      } catch (error) {
        return this.#fail(error);
      }
      repl.output.write(`${text}\n`);
    }
    repl.displayPrompt();
  }

  #fail(error, input = '') {
    this.pending = '';
    if (!/^\s*npm /.test(input) || error.name !== 'SyntaxError') return this.domain.emit('error', error);
    const advice = 'npm should be run outside of the Node.js REPL, in your normal shell.';
    this.#repl.output.write(`${advice}\n(Press Ctrl+D to exit.)\n`);
    this.#repl.displayPrompt();
  }

  #isUserListening() {
    return process.listeners('uncaughtException').some((listener) => listener !== this.#hearStray);
  }

  /** An error from outside the domain, such as a signal's listener throws, must not end the session either. */
  #hearStray = (error) => {
    if (!this.#isUserListening()) this.#report(error);
  };

  /** Hears of what an input threw, then or in a callback. */
  #report(error) {
    const repl = this.#repl;
    this.terminal?.leaveLine();
    if (!repl.underscoreErrAssigned) repl.lastError = error;
    if (this.#isStandalone && this.#isUserListening()) {
      this.domain.exit();
      process.emit('uncaughtException', error, 'uncaughtException');
    } else {
      repl.output.write(describeUncaught(error, repl));
    }
    if (!this.isAwaiting) repl.displayPrompt(repl.line.trim() !== '');
  }

  /** Ctrl-C. */
  interrupt() {
    if (this.isAwaiting) return this.#stopAwaiting();
    const repl = this.#repl;
    const wasEmpty = repl.line === '' && this.pending === '';
    if (repl.terminal) repl.clearLine();
    if (wasEmpty && this.#wasInterrupted) return repl.close();
    if (wasEmpty) repl.output.write('(To exit, press Ctrl+C again or Ctrl+D or type .exit)\n');
    this.#wasInterrupted = wasEmpty;
    this.pending = '';
    repl.editorMode = false;
    repl.displayPrompt();
  }

  /** Calls `close` in a tick. The end of input first waits for the inputs before it. */
  end(close) {
    if (this.isAwaiting && this.#repl.input.readableEnded) {
      this.#deferred.push(() => this.end(close));
    } else if (!this.isOver) {
      this.isOver = true;
      process.nextTick(close);
    }
  }
}
