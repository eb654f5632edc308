// The line that is being edited on a terminal. The text and the cursor are `line` and `cursor` of the
// interface, where programs read and change them.

import { load } from 'native:loader';
import { clearScreenDown, cursorTo, moveCursor } from './cursor.js';
import { positionAfter, tabulate } from './layout.js';

const MAX_UNDO_STEPS = 2048;
const MAX_KILLS = 32;

/** A word or a run of punctuation, with the space after it. */
const WORD_AHEAD = /^(?:\s+|[^\w\s]+|\w+)\s*/;
const WORD_BEHIND_REVERSED = /^\s*(?:[^\w\s]+|\w+)?/;
const DELETABLE_AHEAD = /^(?:\s+|\W+|\w+)\s*/;

export function commonPrefix(texts) {
  const sorted = texts.toSorted();
  const [first, last] = [sorted[0] ?? '', sorted.at(-1) ?? ''];
  let length = 0;
  while (length < first.length && first[length] === last[length]) length++;
  return first.slice(0, length);
}

export class Editor {
  #undoSteps = [];
  #redoSteps = [];
  /** Text that was cut, newest first. */
  #kills = [];
  #killIndex = 0;
  /** Whether pasted text has yet to be drawn. */
  #isStale = false;
  /** What the user had typed when a walk through the history began. Only lines that start so are visited. */
  historyPrefix = null;

  constructor(lineInterface) {
    this.view = lineInterface;
  }

  get before() {
    return this.view.line.slice(0, this.view.cursor);
  }

  get after() {
    return this.view.line.slice(this.view.cursor);
  }

  // These four are distances from the cursor, in UTF-16 units.
  get characterBehind() {
    const { line, cursor } = this.view;
    return cursor > 1 && line.codePointAt(cursor - 2) > 0xffff ? -2 : -Math.min(cursor, 1);
  }

  get characterAhead() {
    return this.view.line.codePointAt(this.view.cursor) > 0xffff ? 2 : 1;
  }

  get wordBehind() {
    return -WORD_BEHIND_REVERSED.exec([...this.before].reverse().join(''))[0].length;
  }

  get wordAhead() {
    return WORD_AHEAD.exec(this.after)?.[0].length ?? 0;
  }

  positionAfter(text) {
    return positionAfter(text, this.view.columns, this.view.tabSize);
  }

  /** How `text`, a start of the line, looks on the screen. */
  withPrompts(text) {
    return this.view._prompt + text;
  }

  redraw() {
    const { view } = this;
    const text = this.withPrompts(view.line);
    this.#isStale = false;
    const end = this.positionAfter(text);
    const cursor = view.getCursorPos();
    if (view.prevRows > 0) moveCursor(view.output, 0, -view.prevRows);
    cursorTo(view.output, 0);
    clearScreenDown(view.output);
    view._writeToOutput(text);
    // A terminal starts a new row only when something is written on it.
    if (end.cols === 0) view._writeToOutput(' ');
    cursorTo(view.output, cursor.cols);
    if (end.rows > cursor.rows) moveCursor(view.output, 0, cursor.rows - end.rows);
    view.prevRows = cursor.rows;
  }

  clearScreen() {
    cursorTo(this.view.output, 0, 0);
    clearScreenDown(this.view.output);
    this.view._refreshLine();
  }

  move(distance) {
    if (distance === 0) return;
    const { view } = this;
    if (this.#isStale) view._refreshLine();
    const from = view.getCursorPos();
    view.cursor = Math.max(0, Math.min(view.line.length, view.cursor + distance));
    const to = view.getCursorPos();
    if (from.rows === to.rows) moveCursor(view.output, to.cols - from.cols, 0);
    else view._refreshLine();
  }

  replace(line, cursor) {
    Object.assign(this.view, { line, cursor });
    this.view._refreshLine();
  }

  #snapshot() {
    return [this.view.line, this.view.cursor];
  }

  #remember() {
    if (this.#undoSteps.push(this.#snapshot()) > MAX_UNDO_STEPS) this.#undoSteps.shift();
  }

  #travel(from, to) {
    if (from.length === 0) return;
    to.push(this.#snapshot());
    this.replace(...from.pop());
  }

  undo() {
    this.#travel(this.#undoSteps, this.#redoSteps);
  }

  redo() {
    this.#travel(this.#redoSteps, this.#undoSteps);
  }

  insert(text) {
    const { view } = this;
    this.#remember();
    // Pasted text is not measured or drawn again for each character, which would be quadratic.
    if (view.cursor < view.line.length) {
      view.line = this.before + text + this.after;
      view.cursor += text.length;
      this.#isStale = true;
      if (view.isCompletionEnabled) view._refreshLine();
      return;
    }
    const row = view.isCompletionEnabled ? view.getCursorPos().rows : Infinity;
    if (view.isCompletionEnabled) view.prevRows = row;
    view.line += text;
    view.cursor += text.length;
    if (view.isCompletionEnabled && view.getCursorPos().rows > row) view._refreshLine();
    else view._writeToOutput(text);
  }

  /** Removes the text from the cursor to `distance` from it, and returns it. */
  erase(distance) {
    const { line, cursor } = this.view;
    const start = Math.max(0, cursor + Math.min(distance, 0));
    const end = Math.min(line.length, cursor + Math.max(distance, 0));
    if (start === end) return '';
    this.#remember();
    this.replace(line.slice(0, start) + line.slice(end), start);
    return line.slice(start, end);
  }

  eraseWordAhead() {
    this.erase(DELETABLE_AHEAD.exec(this.after)?.[0].length ?? 0);
  }

  /** Erases, and keeps the text for `yank`. */
  kill(distance) {
    const text = this.erase(distance);
    if (text === '' || text === this.#kills[0]) return;
    this.#kills = [text, ...this.#kills.slice(0, MAX_KILLS - 1)];
    this.#killIndex = 0;
  }

  yank() {
    if (this.#kills.length > 0) this.view._insertString(this.#kills[this.#killIndex]);
  }

  /** Replaces what was just yanked with the kill before it. */
  yankOlder() {
    if (this.#kills.length < 2) return;
    const kept = this.before.slice(0, -this.#kills[this.#killIndex].length);
    this.#killIndex = (this.#killIndex + 1) % this.#kills.length;
    const head = kept + this.#kills[this.#killIndex];
    this.replace(head + this.after, head.length);
  }

  /** @param {1 | -1} direction 1 goes to older lines. */
  recall(direction) {
    const { history, historyIndex, line } = this.view;
    const isInside = (index) => index >= 0 && index < history.length;
    if (history.length === 0 || historyIndex === (direction > 0 ? history.length : -1)) return;
    const prefix = this.historyPrefix ?? '';
    let index = historyIndex + direction;
    while (isInside(index) && (!history[index].startsWith(prefix) || history[index] === line))
      index += direction;
    const text = isInside(index) ? history[index] : prefix;
    this.#remember();
    this.view.historyIndex = index;
    this.replace(text, text.length);
  }

  /** What the history keeps of a line that was entered. */
  historyEntry(line) {
    return line;
  }

  addToHistory(entered) {
    const { view } = this;
    const line = this.historyEntry(entered);
    if (view.historySize === 0 || line.trim() === '') return;
    const { history } = view;
    if (history[0] !== line) {
      const duplicate = view.removeHistoryDuplicates ? history.indexOf(line) : -1;
      if (duplicate >= 0) history.splice(duplicate, 1);
      if (history.unshift(line) > view.historySize) history.pop();
    }
    view.historyIndex = -1;
    view.emit('history', history);
  }

  submit() {
    const line = this.view._addHistory();
    this.#undoSteps = [];
    this.#redoSteps = [];
    this.view.clearLine();
    this.view._onLine(line);
  }

  #applyCompletions([completions, completed], showsAll) {
    if (!completions?.length) return;
    const prefix = commonPrefix(completions.filter((text) => text !== ''));
    if (!completed.startsWith(prefix)) {
      if (prefix.startsWith(completed)) return this.view._insertString(prefix.slice(completed.length));
      const head = this.before.slice(0, this.view.cursor - completed.length) + prefix;
      return this.replace(head + this.after, head.length);
    }
    if (!showsAll) return;
    this.view._writeToOutput(tabulate(completions, this.view.columns));
    this.view._refreshLine();
  }

  /** @param {boolean} showsAll Whether to list the completions if they have no more in common. */
  complete(showsAll) {
    const { view } = this;
    view.pause();
    view._complete(this.before, (error, result) => {
      if (!view.closed) view.resume();
      if (error) view._writeToOutput(`Tab completion error: ${load('util/inspect/index.js').inspect(error)}`);
      else this.#applyCompletions(result, showsAll);
    });
  }
}
