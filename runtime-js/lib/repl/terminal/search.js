// Ctrl-R and Ctrl-S: searching the history as the user types.

import { stringWidth } from 'native:util';
import { cursorTo } from '../../readline/cursor.js';
import { fitted } from './preview.js';

/** Steps through the history, in which older entries come later. */
const DIRECTIONS = { r: 1, s: -1 };

export const directionOf = ({ ctrl, name }) =>
  ctrl && Object.hasOwn(DIRECTIONS, name) ? DIRECTIONS[name] : 0;

export class Search {
  isOver = false;
  #repl;
  #editor;
  #direction;
  #query = '';
  /** The line as it was. */
  #original;
  /** The entry that is shown, which is the line as it was until something matches. */
  #index;
  #hasFailed = false;

  constructor(repl, editor, direction) {
    this.#repl = repl;
    this.#editor = editor;
    this.#direction = direction;
    this.#original = { line: repl.line, cursor: repl.cursor, index: repl.historyIndex };
    this.#index = repl.historyIndex;
    this.#draw(repl.line, repl.cursor);
  }

  /** @returns {boolean} Whether the key is used up. Any other ends the search, and then acts on what was found. */
  takeKey(text, key) {
    const { name, ctrl, meta } = key;
    if (directionOf(key) !== 0) {
      this.#direction = directionOf(key);
      this.#find(this.#index + this.#direction, this.#repl.line);
    } else if (name === 'backspace' || (ctrl && (name === 'h' || name === 'w'))) {
      this.#query = [...this.#query].slice(0, -1).join('');
      this.#find(this.#original.index);
    } else if (name === 'escape' || (ctrl && (name === 'c' || name === 'g'))) {
      this.#end(this.#original);
    } else if (!ctrl && !meta && /^[^\0-\x1f]+$/.test(text ?? '')) {
      this.#query += text;
      this.#find(this.#index);
    } else {
      this.#end({ line: this.#repl.line, cursor: this.#repl.cursor, index: this.#index });
      return false;
    }
    return true;
  }

  #end({ line, cursor, index }) {
    this.isOver = true;
    this.#repl.historyIndex = index;
    this.#editor.replace(line, cursor);
  }

  #find(from, skipped) {
    const { history, line, cursor } = this.#repl;
    this.#hasFailed = false;
    if (this.#query === '') {
      this.#index = this.#original.index;
      return this.#draw(this.#original.line, this.#original.cursor);
    }
    const first = this.#direction > 0 ? Math.max(from, 0) : from;
    for (let index = first; index >= 0 && index < history.length; index += this.#direction) {
      const at = history[index].lastIndexOf(this.#query);
      if (at === -1 || history[index] === skipped) continue;
      this.#index = index;
      return this.#draw(history[index], at);
    }
    this.#hasFailed = true;
    this.#draw(line, cursor);
  }

  #draw(line, cursor) {
    const repl = this.#repl;
    const query = this.#query;
    this.#editor.replace(line, cursor);
    const { cols } = repl.getCursorPos();
    if (repl.useColors && query !== '' && !this.#hasFailed && cols + stringWidth(query) < repl.columns) {
      repl.output.write(`\x1b[4m${query}\x1b[24m`);
      cursorTo(repl.output, cols);
    }
    const label = `${this.#hasFailed ? 'failed-' : ''}${this.#direction > 0 ? 'bck' : 'fwd'}-i-search`;
    this.#editor.writeFooter(fitted(`${label}: ${query}_`, repl.columns - 1));
  }
}
