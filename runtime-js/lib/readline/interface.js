// What the callback and the promise interfaces share. Packages replace and call the members whose
// names start with an underscore, so those keep Node's names.

import { load, requireBuiltin } from 'native:loader';
import EventEmitter from '../events/index.js';
import { AbortError, abortError, codedError, invalidArgValue } from '../internal/errors.js';
import {
  validateAbortSignal,
  validateArray,
  validateNumber,
  validateString,
  validateUint32,
} from '../internal/validators.js';

const LINE_BREAK = /\r\n|[\n\r\u2028\u2029]/;
const MIN_CRLF_DELAY = 100;
const LINES_AHEAD = 1024;

export const EDITOR = Symbol('editor');
const ITERATOR = Symbol('iterator');
/** `{ answer, abandon, subscription, previousPrompt }` while a question waits. */
const QUESTION = Symbol('question');

function editorOf(view) {
  view[EDITOR] ??= new (load('readline/editor.js').Editor)(view);
  return view[EDITOR];
}

function validateOpen(view) {
  if (view.closed) throw codedError(Error, 'ERR_USE_AFTER_CLOSE', 'readline was closed');
}

function readOptions(options) {
  const { completer, history = [], historySize = 30, tabSize = 8, escapeCodeTimeout = 500, signal } = options;
  validateUint32(tabSize, 'tabSize', 1);
  if (!Number.isFinite(escapeCodeTimeout))
    throw invalidArgValue('input.escapeCodeTimeout', escapeCodeTimeout);
  if (signal) validateAbortSignal(signal);
  if (completer !== undefined && typeof completer !== 'function')
    throw invalidArgValue('completer', completer);
  validateArray(history, 'history');
  validateNumber(historySize, 'historySize', 0);
  const { input, output, prompt = '> ' } = options;
  return {
    input,
    output,
    completer,
    history,
    historySize,
    tabSize,
    escapeCodeTimeout,
    removeHistoryDuplicates: Boolean(options.removeHistoryDuplicates),
    crlfDelay: Math.max(MIN_CRLF_DELAY, options.crlfDelay || 0),
    terminal: Boolean(options.terminal ?? output?.isTTY),
    _prompt: prompt,
  };
}

function listen(view, signal) {
  const { input, output } = view;
  const stops = [];
  const subscribe = (emitter, event, listener) => {
    emitter.on(event, listener);
    stops.push(() => emitter.removeListener(event, listener));
  };
  subscribe(input, 'error', (error) => view.emit('error', error));
  if (view.terminal) {
    load('readline/keys.js').emitKeypressEvents(input, view);
    subscribe(input, 'keypress', (text, key) => view._ttyWrite(text, key));
    view._setRawMode(true);
    if (output) subscribe(output, 'resize', () => view._refreshLine());
  } else {
    view._decoder = new (requireBuiltin('string_decoder').StringDecoder)('utf8');
    subscribe(input, 'data', (data) => view._normalWrite(data));
  }
  subscribe(input, 'end', () => {
    const rest = view.terminal ? view.line : view._line_buffer + view._decoder.end();
    if (rest) view.emit('line', rest);
    view.close();
  });
  if (signal?.aborted) {
    process.nextTick(() => view.close());
  } else if (signal) {
    const subscription = load('events/helpers.js').addAbortListener(signal, () => view.close());
    stops.push(() => subscription[Symbol.dispose]());
  }
  view.once('close', () => {
    for (const stop of stops) stop();
  });
}

export function BaseInterface(input, output, completer, terminal) {
  const options = input?.input ? input : { input, output, completer, terminal };
  EventEmitter.call(this);
  Object.assign(this, readOptions(options), {
    line: '',
    cursor: 0,
    prevRows: 0,
    historyIndex: -1,
    isCompletionEnabled: true,
    _line_buffer: '',
    _previousKey: null,
    _sawReturnAt: 0,
  });
  listen(this, options.signal);
  this.input.resume();
}
Object.setPrototypeOf(BaseInterface, EventEmitter);
Object.setPrototypeOf(BaseInterface.prototype, EventEmitter.prototype);

function endQuestion(view) {
  const question = view[QUESTION];
  view[QUESTION] = null;
  question.subscription?.[Symbol.dispose]();
  view.setPrompt(question.previousPrompt);
  return question;
}

/**
 * Asks, unless a question is waiting already.
 * @param {(error: Error) => void} [abandon] Called if `signal` aborts, or the user types Ctrl-C or Ctrl-D.
 */
export function ask(view, query, signal, answer, abandon) {
  validateAbortSignal(signal ?? undefined);
  if (signal?.aborted) return abandon?.(abortError(signal));
  validateOpen(view);
  if (!view[QUESTION]) {
    const withdraw = () => {
      endQuestion(view);
      view.clearLine();
      abandon?.(abortError(signal));
    };
    const subscription = signal && load('events/helpers.js').addAbortListener(signal, withdraw);
    view[QUESTION] = { answer, abandon, subscription, previousPrompt: view._prompt };
    view.setPrompt(query);
  }
  view.prompt();
}

export const askForPromise = (view, query, signal) =>
  new Promise((resolve, reject) => ask(view, query, signal, resolve, reject));

/** Yields each line by itself, where `events.on` yields the arguments of each event. */
function iterateLines(view) {
  const events = load('events/helpers.js').on(view, 'line', { close: ['close'], highWaterMark: LINES_AHEAD });
  const unwrap = (step) => (step.done ? step : { value: step.value[0], done: false });
  return { __proto__: events, next: () => events.next().then(unwrap) };
}

Object.defineProperty(BaseInterface.prototype, 'columns', {
  configurable: true,
  enumerable: true,
  get() {
    return this.output?.columns || Infinity;
  },
});

Object.assign(BaseInterface.prototype, {
  setPrompt(prompt) {
    this._prompt = prompt;
  },

  getPrompt() {
    return this._prompt;
  },

  prompt(preserveCursor) {
    if (this.paused) this.resume();
    if (!this.terminal || process.env.TERM === 'dumb') return this._writeToOutput(this._prompt);
    if (!preserveCursor) this.cursor = 0;
    this._refreshLine();
  },

  pause() {
    validateOpen(this);
    if (this.paused) return undefined;
    this.input.pause();
    this.paused = true;
    this.emit('pause');
    return this;
  },

  resume() {
    validateOpen(this);
    if (!this.paused) return undefined;
    this.input.resume();
    this.paused = false;
    this.emit('resume');
    return this;
  },

  close() {
    if (this.closed) return;
    this.pause();
    if (this.terminal) this._setRawMode(false);
    this.closed = true;
    this.emit('close');
  },

  write(data, key) {
    validateOpen(this);
    if (this.paused) this.resume();
    if (this.terminal) this._ttyWrite(data, key);
    else this._normalWrite(data);
  },

  clearLine() {
    this._moveCursor(Infinity);
    this._writeToOutput('\r\n');
    Object.assign(this, { line: '', cursor: 0, prevRows: 0 });
  },

  getCursorPos() {
    return this._getDisplayPos(this._prompt + this.line.slice(0, this.cursor));
  },

  [Symbol.dispose]() {
    this.close();
  },

  [Symbol.asyncIterator]() {
    this[ITERATOR] ??= iterateLines(this);
    return this[ITERATOR];
  },

  _setRawMode(isRaw) {
    const wasRaw = this.input.isRaw;
    this.input.setRawMode?.(isRaw);
    return wasRaw;
  },

  _writeToOutput(text) {
    validateString(text, 'stringToWrite');
    this.output?.write(text);
  },

  _onLine(line) {
    if (this[QUESTION]) endQuestion(this).answer(line);
    else this.emit('line', line);
  },

  _abandon(keys) {
    this[QUESTION]?.abandon?.(new AbortError(`Aborted with ${keys}`));
    this.close();
  },

  /** Whether a line feed now would be the second half of a CRLF. */
  _takeRecentReturn() {
    const time = this._sawReturnAt;
    this._sawReturnAt = 0;
    return time !== 0 && Date.now() - time <= this.crlfDelay;
  },

  _normalWrite(data) {
    if (data === undefined) return;
    let text = this._decoder.write(data);
    if (text === '') return;
    if (this._takeRecentReturn() && text[0] === '\n') text = text.slice(1);
    if (text.endsWith('\r')) this._sawReturnAt = Date.now();
    const lines = /[\r\u2028\u2029]/.test(text) ? text.split(LINE_BREAK) : text.split('\n');
    lines[0] = this._line_buffer + lines[0];
    this._line_buffer = lines.pop();
    for (let i = 0; i < lines.length; i++) this._onLine(lines[i]);
  },

  _ttyWrite(text, key) {
    load('readline/bindings.js').handleKey(editorOf(this), text, key ?? {});
  },

  _refreshLine() {
    editorOf(this).redraw();
  },

  _moveCursor(distance) {
    editorOf(this).move(distance);
  },

  _insertString(text) {
    editorOf(this).insert(text);
  },

  _wordLeft() {
    this._moveCursor(editorOf(this).wordBehind);
  },

  _wordRight() {
    this._moveCursor(editorOf(this).wordAhead);
  },

  _deleteLeft() {
    editorOf(this).erase(editorOf(this).characterBehind);
  },

  _deleteRight() {
    editorOf(this).erase(editorOf(this).characterAhead);
  },

  _deleteWordLeft() {
    editorOf(this).erase(editorOf(this).wordBehind);
  },

  _deleteWordRight() {
    editorOf(this).eraseWordAhead();
  },

  _deleteLineLeft() {
    editorOf(this).kill(-Infinity);
  },

  _deleteLineRight() {
    editorOf(this).kill(Infinity);
  },

  _historyPrev() {
    editorOf(this).recall(1);
  },

  _historyNext() {
    editorOf(this).recall(-1);
  },

  /** @returns {string} The line to submit. */
  _addHistory() {
    const { line } = this;
    editorOf(this).addToHistory(line);
    return line;
  },

  _line() {
    editorOf(this).submit();
  },

  _tabComplete(followsTab) {
    editorOf(this).complete(followsTab);
  },

  _getDisplayPos(text) {
    return editorOf(this).positionAfter(text);
  },

  _getCursorPos() {
    return this.getCursorPos();
  },
});
