import { invalidArgType } from '../../internal/errors.js';
import { validateBoolean, validateInteger } from '../../internal/validators.js';
import { isWritable } from '../../stream/status.js';
import { CLEAR_SCREEN_DOWN, clearLineSequence, moveSequence, positionSequence } from '../cursor.js';
import { askForPromise, BaseInterface } from '../interface.js';

class Interface extends BaseInterface {
  question(query, options = undefined) {
    return askForPromise(this, query, options?.signal);
  }

  async _complete(text, callback) {
    let result;
    try {
      result = await this.completer(text);
    } catch (error) {
      return callback(error);
    }
    callback(null, result);
  }
}

/** Collects cursor movements, to write them together. */
class Readline {
  #stream;
  #isAutomatic;
  #pending = '';

  constructor(stream, options = undefined) {
    if (!isWritable(stream)) throw invalidArgType('stream', 'Writable', stream);
    this.#stream = stream;
    this.#isAutomatic = options?.autoCommit ?? false;
    validateBoolean(this.#isAutomatic, 'options.autoCommit');
  }

  #add(sequence) {
    if (!this.#isAutomatic) this.#pending += sequence;
    else if (sequence !== '') process.nextTick(() => this.#stream.write(sequence));
    return this;
  }

  cursorTo(x, y = undefined) {
    validateInteger(x, 'x');
    if (y !== undefined && y !== null) validateInteger(y, 'y');
    return this.#add(positionSequence(x, y));
  }

  moveCursor(dx, dy) {
    if (dx || dy) {
      validateInteger(dx, 'dx');
      validateInteger(dy, 'dy');
    }
    return this.#add(moveSequence(dx, dy));
  }

  clearLine(direction) {
    validateInteger(direction, 'dir', -1, 1);
    return this.#add(clearLineSequence(direction));
  }

  clearScreenDown() {
    return this.#add(CLEAR_SCREEN_DOWN);
  }

  commit() {
    const sequences = this.#pending;
    this.#pending = '';
    return new Promise((resolve) => this.#stream.write(sequences, resolve));
  }

  rollback() {
    this.#pending = '';
    return this;
  }
}

function createInterface(input, output, completer, terminal) {
  return new Interface(input, output, completer, terminal);
}

export default { Interface, Readline, createInterface };
