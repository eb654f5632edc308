// Readline's editor, for a text that may have several lines.

import { cursorTo, moveCursor } from '../../readline/cursor.js';
import { Editor } from '../../readline/editor.js';
import { COMMAND } from '../session.js';
import { CONTINUATION_PROMPT } from '../settings.js';

export class InputEditor extends Editor {
  #session;

  constructor(repl, session) {
    super(repl);
    this.#session = session;
  }

  withPrompts(text) {
    return this.view._prompt + text.replaceAll('\n', `\n${CONTINUATION_PROMPT}`);
  }

  /** Where on the screen the character at `index` of the text is. */
  positionOf(index) {
    return this.positionAfter(this.withPrompts(this.view.line.slice(0, index)));
  }

  /** How many rows of the text are below the cursor. */
  get rowsBelow() {
    return this.positionOf(Infinity).rows - this.view.getCursorPos().rows;
  }

  /** Writes a row under the text, and leaves the cursor where it was. */
  writeFooter(footer) {
    const { rowsBelow, view } = this;
    moveCursor(view.output, 0, rowsBelow);
    view.output.write(`\n${footer}`);
    cursorTo(view.output, view.getCursorPos().cols);
    moveCursor(view.output, 0, -rowsBelow - 1);
  }

  /** An input is one entry, which takes the place of the entry for its first lines. */
  historyEntry(line) {
    const { view } = this;
    if (view.editorMode) return '';
    if (COMMAND.exec(line)?.[1] in view.commands) return line;
    this.#forgetDraft();
    return (this.#session.pending + line).replace(/\n\s*$/, '');
  }

  #forgetDraft() {
    const { pending } = this.#session;
    if (pending !== '' && this.view.history[0] === pending.replace(/\n\s*$/, '')) this.view.history.shift();
  }

  /** Takes the lines that have been entered of an unfinished input back into the text. */
  reopen() {
    const { view } = this;
    const { pending } = this.#session;
    this.#forgetDraft();
    this.#session.pending = '';
    Object.assign(view, {
      _prompt: view._initialPrompt,
      line: pending + view.line,
      cursor: pending.length + view.cursor,
    });
    view.prevRows = view.getCursorPos().rows;
  }

  /** @returns {boolean} Whether there is a line above, and the cursor was not at the start of its own. */
  moveToLineStart() {
    const { before } = this;
    const start = before.lastIndexOf('\n') + 1;
    if (start === 0 || start === before.length) return false;
    this.view._moveCursor(start - before.length);
    return true;
  }

  /** @returns {boolean} Whether there is a line below, and the cursor was not at the end of its own. */
  moveToLineEnd() {
    const distance = this.after.indexOf('\n');
    if (distance > 0) this.view._moveCursor(distance);
    return distance > 0;
  }

  breakLine() {
    this.replace(`${this.before}\n${this.after}`, this.view.cursor + 1);
  }

  /**
   * @param {1 | -1} direction 1 goes down.
   * @returns {boolean} Whether the text has a line there.
   */
  moveVertically(direction) {
    const lines = this.view.line.split('\n');
    const above = this.before.split('\n');
    const [row, column] = [above.length - 1 + direction, above.at(-1).length];
    if (row < 0 || row >= lines.length) return false;
    const start = lines.slice(0, row).reduce((sum, line) => sum + line.length + 1, 0);
    const index = start + Math.min(column, lines[row].length);
    const splitsPair = this.view.line.codePointAt(index - 1) > 0xffff;
    this.view._moveCursor(index - Number(splitsPair) - this.view.cursor);
    return true;
  }
}
