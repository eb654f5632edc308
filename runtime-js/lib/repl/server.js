// `REPLServer`: the options and the public methods. It is a function, since programs extend it without `class`.

import { load } from 'native:loader';
import { codedError } from '../internal/errors.js';
import { validateFunction } from '../internal/validators.js';
import readline from '../readline/index.js';
import { hasColors } from '../util/colors.js';
import { warnDeprecated, warnPending } from '../util/deprecate.js';
import { defineCommands } from './commands.js';
import { createContext, defineLastOutcomes } from './context.js';
import { Session } from './session.js';
import { CONTINUATION_PROMPT, REPL_MODE_SLOPPY, STANDALONE, writer } from './settings.js';

const { Interface } = readline;
const SESSION = Symbol('session');

function readOptions(first, stream, evaluate, useGlobal, ignoreUndefined, replMode) {
  const options =
    typeof first === 'object' && first !== null
      ? { ...first }
      : { prompt: first, stream, eval: evaluate, useGlobal, ignoreUndefined, replMode };
  if (options.breakEvalOnSigint && options.eval) {
    const message = 'Cannot specify both "breakEvalOnSigint" and "eval" for REPL';
    throw codedError(TypeError, 'ERR_INVALID_REPL_EVAL_CONFIG', message);
  }
  const both = options.stream ?? options.socket ?? process;
  options.input ??= both.stdin ?? both;
  options.output ??= both.stdout ?? both;
  options.terminal = Boolean(options.terminal ?? options.output.isTTY);
  options.useColors ??= options.terminal && hasColors(options.output);
  options.preview ??= !options.eval;
  options.prompt ??= '> ';
  return options;
}

/** A completer that calls back, whichever kind was given. */
function completerOf(repl, given) {
  if (given?.length === 2) return given;
  if (given) return (line, callback) => callback(null, given.call(repl, line));
  return (line, callback) => {
    const reply = repl.editorMode ? repl.completeOnEditorMode(callback) : callback;
    reply(null, load('repl/complete/index.js').complete(repl, line));
  };
}

export function REPLServer(...given) {
  if (!(this instanceof REPLServer)) {
    warnDeprecated("Instantiating REPLServer without the 'new' keyword has been deprecated.", 'DEP0185');
    return new REPLServer(...given);
  }
  const options = readOptions(...given);
  const { input, output, prompt, terminal, history, historySize, removeHistoryDuplicates } = options;
  if (options.completer) validateFunction(options.completer, 'options.completer');
  const completer = completerOf(this, options.completer);
  Interface.call(this, {
    input,
    output,
    prompt,
    terminal,
    completer,
    history,
    historySize,
    removeHistoryDuplicates,
  });
  Object.assign(this, {
    allowBlockingCompletions: Boolean(options.allowBlockingCompletions),
    breakEvalOnSigint: Boolean(options.breakEvalOnSigint),
    ignoreUndefined: Boolean(options.ignoreUndefined),
    useColors: Boolean(options.useColors),
    useGlobal: Boolean(options.useGlobal),
    replMode: options.replMode ?? REPL_MODE_SLOPPY,
    writer: options.writer ?? writer,
    commands: Object.create(null),
    editorMode: false,
    last: undefined,
    lastError: undefined,
    _initialPrompt: prompt,
  });
  if (this.writer === writer) writer.options.colors = this.useColors;

  const session = new Session(this, options.domain, Boolean(options[STANDALONE]));
  Object.defineProperty(this, SESSION, { value: session });
  this._domain = session.domain;
  this.eval = session.domain.bind(options.eval ?? session.defaultEval);
  if (terminal) session.terminal = new (load('repl/terminal/index.js').Terminal)(this, session, options);
  defineCommands(this, session);
  this.resetContext();
  this.on('line', (line) => session.takeLine(line ?? ''));
  this.on('SIGINT', () => session.interrupt());
  this.on('SIGCONT', () => this.displayPrompt(true));
  this.on('close', () => this.emit('exit'));
  this.displayPrompt();
}
Object.setPrototypeOf(REPLServer, Interface);
Object.setPrototypeOf(REPLServer.prototype, Interface.prototype);

Object.assign(REPLServer.prototype, {
  setupHistory(config, callback) {
    load('repl/history.js').setUpHistory(this, config, callback);
  },

  clearBufferedCommand() {
    this[SESSION].pending = '';
  },

  close() {
    this[SESSION].end(() => Interface.prototype.close.call(this));
  },

  createContext() {
    return createContext(this);
  },

  resetContext() {
    this.context = this.createContext();
    this.lines = [];
    defineLastOutcomes(this);
    this.emit('reset', this.context);
  },

  displayPrompt(preserveCursor) {
    if (this[SESSION].isOver) return;
    const prompt = this[SESSION].pending === '' ? this._initialPrompt : CONTINUATION_PROMPT;
    Interface.prototype.setPrompt.call(this, this.editorMode ? '' : prompt);
    if (this.terminal || this.getPrompt() !== '' || this.paused) this.prompt(preserveCursor);
  },

  setPrompt(prompt) {
    this._initialPrompt = prompt;
    Interface.prototype.setPrompt.call(this, prompt);
  },

  complete(line, callback) {
    this.completer(line, callback);
  },

  /** The editor cannot show a list, so it gets only what the candidates have in common. */
  completeOnEditorMode(callback) {
    return (error, result) => {
      if (error) return callback(error);
      const [candidates, replaced = ''] = result;
      const named = candidates.filter(Boolean);
      callback(null, [named.length > 0 ? [load('readline/editor.js').commonPrefix(named)] : [], replaced]);
    };
  },

  defineCommand(keyword, command) {
    const described = typeof command === 'function' ? { action: command } : command;
    validateFunction(described?.action, 'cmd.action');
    this.commands[keyword] = described;
  },

  getCursorPos() {
    return (
      this[SESSION]?.terminal?.editor.positionOf(this.cursor) ?? Interface.prototype.getCursorPos.call(this)
    );
  },

  _ttyWrite(text, key) {
    this[SESSION].terminal.takeKey(text, key ?? {});
  },
});

for (const name of ['input', 'output']) {
  const message =
    'repl.inputStream and repl.outputStream are deprecated. Use repl.input and repl.output instead';
  Object.defineProperty(REPLServer.prototype, `${name}Stream`, {
    configurable: true,
    get() {
      warnPending(message, 'DEP0141');
      return this[name];
    },
    set(stream) {
      warnPending(message, 'DEP0141');
      this[name] = stream;
    },
  });
}
