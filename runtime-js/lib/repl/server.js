// The loop of reading, evaluating and printing, over a readline interface.

import { requireBuiltin } from 'native:loader';
import { defineLazy } from '../internal/lazy.js';
import { validateFunction } from '../internal/validators.js';
import readline from '../readline/index.js';
import { inspect } from '../util/inspect/index.js';
import { COMMANDS } from './commands.js';
import { complete } from './complete.js';
import { evaluate, Recoverable } from './evaluate.js';

export const REPL_MODE_SLOPPY = Symbol('repl-sloppy');
export const REPL_MODE_STRICT = Symbol('repl-strict');

const CONTINUATION_PROMPT = '| ';
const COMMAND = /^\s*\.([a-z]\S*)\s*(.*?)\s*$/i;
/** The frames from the input's top level outwards, and those of the REPL's own code, say nothing new. */
const OWN_FRAMES = /\n\s+at (?:(?:REPL\d+:|(?:run|check)Script )[\s\S]*|.*\bnode:internal\/repl[\s\S]*)/g;

export const writer = (value) => inspect(value, writer.options);
writer.options = { ...inspect.defaultOptions, showProxy: true };

export class REPLServer extends readline.Interface {
  #prompt;
  #unfinished = '';
  /** Lines that came while an input was being awaited. */
  #waiting = [];
  #isEvaluating = false;
  #inputCount = 0;
  #wasInterrupted = false;
  #isClosing = false;

  constructor(given = {}) {
    const options = typeof given === 'string' ? { prompt: given } : given;
    const { input = process.stdin, output = process.stdout, prompt = '> ', terminal, historySize } = options;
    super({ input, output, prompt, terminal, historySize });
    this.#prompt = prompt;
    this.useGlobal = Boolean(options.useGlobal);
    this.useColors = Boolean(options.useColors ?? (this.terminal && output.hasColors?.()));
    this.ignoreUndefined = Boolean(options.ignoreUndefined);
    this.replMode = options.replMode ?? REPL_MODE_SLOPPY;
    this.breakEvalOnSigint = Boolean(options.breakEvalOnSigint);
    this.eval = options.eval ?? this.#defaultEval;
    this.completer =
      options.completer ?? ((line) => complete(line, Object.keys(this.commands), this.#lookUp));
    this.writer = options.writer ?? writer;
    if (this.writer === writer) writer.options.colors = this.useColors;
    this.commands = { __proto__: null, ...COMMANDS };
    this.lines = [];
    this.resetContext();
    this.on('line', (line) => this.#onLine(line));
    this.on('SIGINT', () => this.#onInterrupt());
    this.once('close', () => this.emit('exit'));
    this.displayPrompt();
  }

  #defaultEval = (code, context, filename, callback) => {
    const breakOnSigint = this.breakEvalOnSigint;
    // A terminal sends the signal only when it is not in raw mode.
    const wasRaw = breakOnSigint && this.terminal && this._setRawMode(false);
    const onDone = (...outcome) => {
      if (wasRaw) this._setRawMode(true);
      callback(...outcome);
    };
    evaluate(code, context, filename, onDone, {
      isStrict: this.replMode === REPL_MODE_STRICT,
      breakOnSigint,
    });
  };

  #lookUp = (name) => {
    let found;
    evaluate(
      name,
      this.context,
      'completion',
      (_error, value) => {
        found = value;
      },
      {},
    );
    return found;
  };

  createContext() {
    if (this.useGlobal) return globalThis;
    const vm = requireBuiltin('vm');
    const context = vm.createContext();
    const present = new Set(vm.runInContext('Object.getOwnPropertyNames(globalThis)', context));
    for (const name of Object.getOwnPropertyNames(globalThis)) {
      if (!present.has(name)) defineLazy(context, name, () => globalThis[name], { enumerable: false });
    }
    const console = new (requireBuiltin('console').Console)(this.output);
    const require = requireBuiltin('module').createRequire(`${process.cwd()}/<repl>`);
    return Object.assign(context, { global: context, console, require });
  }

  resetContext() {
    this.context = this.createContext();
    this.lines = [];
    // Each shows the last outcome, until a script assigns to it.
    for (const [name, field] of [
      ['_', 'last'],
      ['_error', 'lastError'],
    ]) {
      const set = (value) => {
        Object.defineProperty(this.context, name, { value, configurable: true, writable: true });
        this.output.write(`Expression assignment to ${name} now disabled.\n`);
      };
      Object.defineProperty(this.context, name, { configurable: true, get: () => this[field], set });
    }
    this.emit('reset', this.context);
  }

  defineCommand(keyword, command) {
    const described = typeof command === 'function' ? { action: command } : command;
    validateFunction(described?.action, 'cmd.action');
    this.commands[keyword] = described;
  }

  setPrompt(prompt) {
    this.#prompt = prompt;
    super.setPrompt(prompt);
  }

  displayPrompt(preserveCursor) {
    if (this.closed) return;
    super.setPrompt(this.#unfinished === '' ? this.#prompt : CONTINUATION_PROMPT);
    this.prompt(preserveCursor);
  }

  clearBufferedCommand() {
    this.#unfinished = '';
  }

  /** Keeps the history in a file, newest line first. */
  setupHistory(config, callback) {
    const path = typeof config === 'string' ? config : config.filePath;
    this.historySize = config.size ?? this.historySize;
    this.removeHistoryDuplicates = config.removeHistoryDuplicates ?? this.removeHistoryDuplicates;
    const fs = requireBuiltin('fs');
    fs.readFile(path, { encoding: 'utf8', flag: 'a+' }, (error, text) => {
      if (!error) {
        this.history = text.split(/\r?\n/).filter(Boolean).slice(0, this.historySize);
        this.on('history', (history) => fs.writeFileSync(path, history.join('\n')));
      }
      (callback ?? config.onHistoryFileLoaded)?.(error, this);
    });
  }

  /** The end of input waits for the inputs before it. */
  close() {
    if (this.#isEvaluating) this.#isClosing = true;
    else super.close();
  }

  #onInterrupt() {
    const wasEmpty = this.line === '' && this.#unfinished === '';
    if (this.terminal) this.clearLine();
    if (wasEmpty && this.#wasInterrupted) return this.close();
    if (wasEmpty) this.output.write('(To exit, press Ctrl+C again or Ctrl+D or type .exit)\n');
    this.#wasInterrupted = wasEmpty;
    this.clearBufferedCommand();
    this.displayPrompt();
  }

  #onLine(line) {
    if (this.closed) return;
    if (this.#isEvaluating) return this.#waiting.push(line);
    this.#wasInterrupted = false;
    const [, keyword, rest] = COMMAND.exec(line) ?? [];
    if (this.commands[keyword]) return this.commands[keyword].action.call(this, rest);
    if (this.#unfinished === '' && keyword) this.output.write('Invalid REPL keyword\n');
    else if (this.#unfinished !== '' || line.trim() !== '') return this._evaluate(this.#unfinished + line);
    this.displayPrompt();
  }

  _evaluate(input) {
    const code = `${input}\n`;
    this.#isEvaluating = true;
    let isLate = false;
    const onDone = (...outcome) => {
      const [error, value] = outcome;
      this.#unfinished = error instanceof Recoverable ? code : '';
      if (this.#unfinished === '') {
        this.lines.push(input);
        if (error || (outcome.length === 1 && this.eval === this.#defaultEval)) this._printError(error);
        else if (outcome.length > 1) this.#printValue(value);
      }
      this.#isEvaluating = false;
      this.displayPrompt();
      if (isLate) this.#catchUp();
    };
    try {
      this.eval(code, this.context, `REPL${++this.#inputCount}`, onDone);
    } catch (error) {
      onDone(error);
    }
    isLate = true;
  }

  #catchUp() {
    while (this.#waiting.length > 0 && !this.#isEvaluating && !this.closed)
      this.#onLine(this.#waiting.shift());
    if (this.#isClosing) this.close();
  }

  #printValue(value) {
    this.last = value;
    if (value === undefined && this.ignoreUndefined) return;
    try {
      this.output.write(`${this.writer(value)}\n`);
    } catch (error) {
      this._printError(error);
    }
  }

  _printError(error) {
    this.lastError = error;
    const isNative = requireBuiltin('util/types').isNativeError(error);
    // A syntax error's stack starts with the source line, which the user has just typed.
    if (isNative && typeof error.stack === 'string') {
      Reflect.set(
        error,
        'stack',
        error.stack.replace(/^REPL\d+:\d+\n.*\n.*\n\n/, '').replace(OWN_FRAMES, ''),
      );
    }
    const text = this.writer(error);
    this.output.write(`Uncaught ${isNative ? text.replace(/^\[(.*?)\](?= \{|$)/s, '$1') : text}\n`);
  }
}
