// Syntax highlighters and prompts subclass an interface, and count on keys reaching these methods.
const { Interface } = require('node:readline');
const { REPLServer } = require('node:repl');
const { PassThrough } = require('node:stream');

const NAMES = `_insertString _moveCursor _wordLeft _wordRight _deleteLeft _deleteRight _deleteWordLeft
  _deleteWordRight _deleteLineLeft _deleteLineRight _historyPrev _historyNext _addHistory _line _tabComplete`;
const KEYS = [
  'one two three',
  { name: 'left' },
  { name: 'b', meta: true },
  { name: 'f', meta: true },
  { name: 'backspace' },
  { name: 'w', ctrl: true },
  { name: 'home' },
  { name: 'delete' },
  { name: 'd', meta: true },
  { name: 'right' },
  { name: 'k', ctrl: true },
  { name: 'u', ctrl: true },
  '1',
  { name: 'tab' },
  { name: 'return' },
  { name: 'up' },
  { name: 'down' },
];

process.env.TERM = 'xterm';
for (const Base of [Interface, REPLServer]) {
  class Watched extends Base {}
  const calls = [];
  for (const name of NAMES.split(/\s+/)) {
    Watched.prototype[name] = function (...args) {
      calls.push(name);
      return Base.prototype[name].apply(this, args);
    };
  }
  const [input, output] = [new PassThrough(), new PassThrough()];
  const completer = (line, callback) => callback(null, [['123'], line]);
  const view = new Watched({ input, output, completer, terminal: true, preview: false });
  console.log(Base.name);
  for (const key of KEYS) {
    if (typeof key === 'string') view.write(key);
    else view.write(null, key);
    console.log(key.name ?? key, calls.splice(0).join(), JSON.stringify(view.line), view.cursor);
  }
  view.close();
}
