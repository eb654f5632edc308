// What each key does on a terminal. The keys are those of Emacs and of GNU Readline.

const LINE_BREAK = /\r\n|[\n\r\u2028\u2029]/;

// These go through the interface, where a subclass may replace them.
const toStart = ({ view }) => view._moveCursor(-Infinity);
const toEnd = ({ view }) => view._moveCursor(Infinity);
const left = (editor) => editor.view._moveCursor(editor.characterBehind);
const right = (editor) => editor.view._moveCursor(editor.characterAhead);
const wordLeft = ({ view }) => view._wordLeft();
const wordRight = ({ view }) => view._wordRight();
const eraseLeft = ({ view }) => view._deleteLeft();
const eraseRight = ({ view }) => view._deleteRight();
const eraseWordLeft = ({ view }) => view._deleteWordLeft();
const eraseWordRight = ({ view }) => view._deleteWordRight();
const killLeft = ({ view }) => view._deleteLineLeft();
const killRight = ({ view }) => view._deleteLineRight();
const older = ({ view }) => view._historyPrev();
const newer = ({ view }) => view._historyNext();

function interrupt({ view }) {
  if (view.listenerCount('SIGINT') > 0) view.emit('SIGINT');
  else view._abandon('Ctrl+C');
}

function suspend({ view }) {
  if (view.listenerCount('SIGTSTP') > 0) return view.emit('SIGTSTP');
  process.once('SIGCONT', () => {
    if (!view.paused) {
      view.pause();
      view.emit('SIGCONT');
    }
    view._setRawMode(true);
    view._refreshLine();
  });
  view._setRawMode(false);
  process.kill(process.pid, 'SIGTSTP');
}

const CONTROL_SHIFT = { backspace: killLeft, delete: killRight };

const CONTROL = {
  a: toStart,
  b: left,
  c: interrupt,
  d: (editor) => (editor.view.line === '' ? editor.view._abandon('Ctrl+D') : eraseRight(editor)),
  e: toEnd,
  f: right,
  h: eraseLeft,
  k: killRight,
  l: (editor) => editor.clearScreen(),
  n: newer,
  p: older,
  u: killLeft,
  w: eraseWordLeft,
  y: (editor) => editor.yank(),
  z: suspend,
  backspace: eraseWordLeft,
  delete: eraseWordRight,
  left: wordLeft,
  right: wordRight,
};

const META = {
  b: wordLeft,
  d: eraseWordRight,
  f: wordRight,
  y: (editor, previous) => previous?.name === 'y' && (previous.ctrl || previous.meta) && editor.yankOlder(),
  backspace: eraseWordLeft,
  delete: eraseWordRight,
};

const PLAIN = {
  backspace: eraseLeft,
  delete: eraseRight,
  left,
  right,
  home: toStart,
  end: toEnd,
  up: older,
  down: newer,
};

/** Terminals send these for Ctrl with `-` and with `6`. */
const BY_SEQUENCE = { '\x1f': (editor) => editor.undo(), '\x1e': (editor) => editor.redo() };

function tableFor({ ctrl, meta, shift }) {
  if (ctrl) return shift ? CONTROL_SHIFT : CONTROL;
  return meta ? META : PLAIN;
}

const lookUp = (table, name) => (Object.hasOwn(table, name) ? table[name] : undefined);

function typeText(view, text) {
  for (const [index, line] of text.split(LINE_BREAK).entries()) {
    if (index > 0) view._line();
    if (line !== '') view._insertString(line);
  }
}

export function handleKey(editor, text, key) {
  const { view } = editor;
  const previous = view._previousKey;
  view._previousKey = key;
  const table = tableFor(key);
  if (table === PLAIN && !key.shift && (key.name === 'up' || key.name === 'down')) {
    editor.historyPrefix ??= editor.before;
  } else if (editor.historyPrefix !== null) {
    editor.historyPrefix = null;
    if (view.historyIndex === view.history.length) view.historyIndex = -1;
  }
  const action = lookUp(BY_SEQUENCE, key.sequence) ?? lookUp(table, key.name);
  if (action) return action(editor, previous);
  if (table !== PLAIN || key.name === 'escape') return;

  const followsReturn = view._takeRecentReturn();
  if (key.name === 'return') view._sawReturnAt = Date.now();
  if (key.name === 'return' || key.name === 'enter') {
    if (key.name === 'return' || !followsReturn) view._line();
  } else if (key.name === 'tab' && view.completer && view.isCompletionEnabled) {
    view._tabComplete(previous?.name === 'tab');
  } else if (typeof text === 'string') {
    typeText(view, text);
  }
}
