// While the user types: the rest of a name after the cursor, and the input's value on the row below.

import { hasMemoryLimit } from 'native:heap';
import { load } from 'native:loader';
import { kindOf, stringWidth } from 'native:util';
import { clearLine, cursorTo, moveCursor } from '../../readline/cursor.js';
import { commonPrefix } from '../../readline/editor.js';
import { disambiguate } from '../input.js';
import { isStrict } from '../settings.js';

const WIDEST = 250;
/** A longer input is not evaluated at each key. */
const LONGEST_INPUT = 2000;

/** Cuts `text` to one row of at most `width` cells, with nothing in it that a terminal would obey. */
export function fitted(text, width) {
  const [row] = text.replaceAll('\t', ' ').split(/[\0-\x1f\x7f-\x9f]/, 1);
  if (stringWidth(row) <= width) return row;
  let kept = '';
  let cells = '...'.length;
  for (const character of row) {
    cells += stringWidth(character);
    if (cells > width) break;
    kept += character;
  }
  return `${kept}...`;
}

/** What `line` would give, if that is worth showing. */
function foresee(line, repl) {
  // Reaching the limit would end the session.
  if (hasMemoryLimit) return undefined;
  const prologue = isStrict(repl) ? "'use strict'; void 0;\n" : '';
  const outcome = load('repl/quiet/evaluate.js').evaluateQuietly(prologue + disambiguate(line), repl.context);
  if (outcome?.value === undefined) return undefined;
  const sketcher = new (load('repl/quiet/sketch.js').Sketcher)(outcome.originalOf);
  if (outcome.hasThrown && kindOf(outcome.value) === 'Error') {
    // These mostly mean that the user has not finished.
    const name = sketcher.dataOf(outcome.value, 'name');
    if (name === 'SyntaxError' || name === 'EvalError' || (name === 'ReferenceError' && !isStrict(repl)))
      return undefined;
  }
  try {
    const text = sketcher.sketch(outcome.value);
    return text === line.trim() ? undefined : text;
  } catch {
    // A module's export has no value yet.
    return undefined;
  }
}

export class Preview {
  /** The rest of the name that is being shown. */
  hint = '';
  #hasValue = false;
  /** Tells the answer of a slow completer that it is too late. */
  #turn = 0;
  #repl;
  #editor;

  constructor(repl, editor) {
    this.#repl = repl;
    this.#editor = editor;
  }

  hide() {
    const { output } = this.#repl;
    this.#turn++;
    if (this.#hasValue) {
      const rows = this.#editor.rowsBelow + 1;
      moveCursor(output, 0, rows);
      clearLine(output, 0);
      moveCursor(output, 0, -rows);
    }
    if (this.hint !== '') clearLine(output, 1);
    this.hint = '';
    this.#hasValue = false;
  }

  show(mayHint) {
    const repl = this.#repl;
    const { line } = repl;
    if (line.trim() === '' || line.length > LONGEST_INPUT) return;
    const turn = this.#turn;
    if (mayHint && repl.cursor === line.length) {
      repl.completer(line, (error, result) => {
        if (!error && result && turn === this.#turn) this.#showHint(line, result);
      });
    }
    const text = foresee(line + this.hint, repl);
    if (text === undefined) return;
    const width = Math.min(repl.columns, WIDEST) - (repl.useColors ? 1 : '// '.length + 1);
    this.#editor.writeFooter(this.#dim(fitted(text, width), '// '));
    this.#hasValue = true;
  }

  #dim(text, mark) {
    return this.#repl.useColors ? `\x1b[90m${text}\x1b[39m` : mark + text;
  }

  #showHint(line, [candidates, replaced]) {
    const repl = this.#repl;
    // As on Node, a name right after a bracket or a brace, which may be a new key or pattern, gets no hint.
    if (!replaced || /[[{]$/.test(line.slice(0, -replaced.length))) return;
    const common = commonPrefix(candidates.filter(Boolean));
    const hint = common.startsWith(replaced) ? common.slice(replaced.length) : '';
    const { cols } = repl.getCursorPos();
    if (hint === '' || fitted(hint, repl.columns - cols - ' // '.length - 1) !== hint) return;
    repl.output.write(this.#dim(hint, ' // '));
    cursorTo(repl.output, cols);
    this.hint = hint;
  }
}
