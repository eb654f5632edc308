// What keys do in a REPL, beyond what they do in readline.

import { handleKey } from '../../readline/bindings.js';
import { EDITOR } from '../../readline/interface.js';
import { isUnfinished } from '../input.js';
import { InputEditor } from './editor.js';
import { Preview } from './preview.js';
import { directionOf, Search } from './search.js';

const isEnter = ({ name }) => name === 'return' || name === 'enter';
const isControl = (key, letter) => Boolean(key.ctrl) && key.name === letter;
const isPlain = (key, name) => key.name === name && !key.ctrl && !key.meta;

const acceptsHint = (key) =>
  (isEnter(key) && !key.meta) ||
  isPlain(key, 'right') ||
  isPlain(key, 'end') ||
  isControl(key, 'e') ||
  isControl(key, 'f');

export class Terminal {
  #repl;
  #session;
  #preview;
  #search;
  /** Only JavaScript can be told to be unfinished without evaluating it. */
  #isJavaScript;

  constructor(repl, session, options) {
    this.#repl = repl;
    this.#session = session;
    this.#isJavaScript = !options.eval;
    this.editor = new InputEditor(repl, session);
    repl[EDITOR] = this.editor;
    if (options.preview && process.env.TERM !== 'dumb') this.#preview = new Preview(repl, this.editor);
  }

  /** Makes way for output that does not come from the input that is being typed. */
  leaveLine() {
    this.#preview?.hide();
    this.#search = undefined;
    if (this.#repl.line !== '') this.#repl.output.write('\n'.repeat(this.editor.rowsBelow + 1));
    this.#repl.prevRows = 0;
  }

  takeKey(text, key) {
    if (this.#session.isAwaiting && isControl(key, 'c')) return this.#session.interrupt();
    const repl = this.#repl;
    const isTyped = repl.isCompletionEnabled;
    this.#session.whenIdle(() => {
      repl.isCompletionEnabled = isTyped;
      if (repl.editorMode) this.#takeInEditorMode(text, key);
      else this.#take(text, key);
    });
  }

  #take(text, key) {
    const repl = this.#repl;
    const session = this.#session;
    if (this.#search?.isOver === false && this.#search.takeKey(text, key)) return;
    const hint = this.#preview?.hint;
    this.#preview?.hide();
    if (directionOf(key) !== 0) {
      this.#search = new Search(repl, this.editor, directionOf(key));
      return;
    }
    if (hint && acceptsHint(key)) repl._insertString(hint);
    if (isControl(key, 'd') && repl.line === '') repl.clearLine();
    if (!this.#editLines(key)) handleKey(this.editor, text, key);
    const isAtPrompt = !session.isOver && !session.isAwaiting && !repl.editorMode && session.pending === '';
    if (isAtPrompt && repl.isCompletionEnabled) this.#preview?.show(key.name !== 'escape');
  }

  /** @returns {boolean} Whether the key was one that works across lines. */
  #editLines(key) {
    const { editor } = this;
    const repl = this.#repl;
    const [isUp, isDown] = [
      isPlain(key, 'up') || isControl(key, 'p'),
      isPlain(key, 'down') || isControl(key, 'n'),
    ];
    if (isPlain(key, 'home') || isControl(key, 'a')) return editor.moveToLineStart();
    if (isPlain(key, 'end') || isControl(key, 'e')) return editor.moveToLineEnd();
    const leavesStart = repl.cursor === 0 && (isPlain(key, 'left') || isPlain(key, 'backspace'));
    const forcesBreak = isEnter(key) && Boolean(key.meta);
    if (this.#session.pending !== '' && (isUp || leavesStart || forcesBreak)) editor.reopen();
    if (isUp) repl.historyManager?.explainAbsence();
    if (isUp || isDown) {
      if (editor.moveVertically(isDown ? 1 : -1)) return true;
      // A walk through the history comes back to this, so that no draft is lost.
      if (repl.line.includes('\n')) editor.historyPrefix ??= repl.line;
    }
    const isInside = isEnter(key) && this.#isJavaScript && editor.after.includes('\n');
    if (!forcesBreak && !(isInside && isUnfinished(`${repl.line}\n`))) return false;
    editor.breakLine();
    return true;
  }

  #takeInEditorMode(text, key) {
    const repl = this.#repl;
    const { line } = repl;
    if (isControl(key, 'd')) {
      const input = this.#session.pending + line;
      repl.editorMode = false;
      this.editor.addToHistory(line);
      repl.clearLine();
      return this.#session.evaluate(input, true);
    }
    if (key.name === 'up' || key.name === 'down' || isControl(key, 'p') || isControl(key, 'n')) return;
    handleKey(this.editor, text, key);
    // A typed line keeps the indentation of the one above. Pasted lines bring their own.
    const [indentation] = /^\s*/.exec(line);
    if (isEnter(key) && repl.isCompletionEnabled && repl.line === '' && indentation)
      repl._insertString(indentation);
  }
}
