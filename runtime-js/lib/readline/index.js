import { load, requireBuiltin } from 'native:loader';
import { defineLazy } from '../internal/lazy.js';
import { clearLine, clearScreenDown, cursorTo, moveCursor } from './cursor.js';
import { ask, askForPromise, BaseInterface } from './interface.js';

function Interface(input, output, completer, terminal) {
  if (!(this instanceof Interface)) return new Interface(input, output, completer, terminal);
  BaseInterface.call(this, input, output, completer, terminal);
}
Object.setPrototypeOf(Interface, BaseInterface);
Object.setPrototypeOf(Interface.prototype, BaseInterface.prototype);

Object.assign(Interface.prototype, {
  question(query, options, callback) {
    if (typeof options === 'function') [options, callback] = [undefined, options];
    if (typeof callback === 'function') ask(this, query, options?.signal, callback);
  },

  /** A completer that takes two arguments calls back, and any other returns. */
  _complete(text, callback) {
    if (this.completer.length === 2) this.completer(text, callback);
    else callback(null, this.completer(text));
  },
});

Interface.prototype.question[Symbol.for('nodejs.util.promisify.custom')] = function question(query, options) {
  return askForPromise(this, query, options?.signal);
};

const readline = {
  Interface,
  clearLine,
  clearScreenDown,
  // Not a method, since some programs call it with `new`.
  createInterface: function createInterface(input, output, completer, terminal) {
    return new Interface(input, output, completer, terminal);
  },
  cursorTo,
  emitKeypressEvents: (stream, lineInterface) =>
    load('readline/keys.js').emitKeypressEvents(stream, lineInterface),
  moveCursor,
};
defineLazy(readline, 'promises', () => requireBuiltin('readline/promises'));

export default readline;
