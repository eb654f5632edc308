// The commands that start with a dot.

import { requireBuiltin } from 'native:loader';

function help(repl) {
  const names = Object.keys(repl.commands).sort();
  const width = Math.max(...names.map((name) => name.length)) + 3;
  for (const name of names)
    repl.output.write(`${`.${name.padEnd(width)}${repl.commands[name].help ?? ''}`.trimEnd()}\n`);
  repl.output.write('\nPress Ctrl+C to abort current expression, Ctrl+D to exit the REPL\n');
}

function clear(repl) {
  repl.clearBufferedCommand();
  if (repl.useGlobal) return;
  repl.output.write('Clearing context...\n');
  repl.resetContext();
}

/** What `action` gives, or nothing once the user has been told why. */
function withFile(repl, verb, path, action) {
  try {
    if (path !== '') return action(requireBuiltin('fs'));
    repl.output.write('The "file" argument must be specified\n');
  } catch (error) {
    repl.output.write(`Failed to ${verb}: ${path}${error.code === 'EISDIR' ? ' is not a valid file' : ''}\n`);
  }
}

function save(repl, path) {
  withFile(repl, 'save', path, (fs) => {
    fs.writeFileSync(path, repl.lines.join('\n'));
    repl.output.write(`Session saved to: ${path}\n`);
  });
}

function load(repl, session, path) {
  const code = withFile(repl, 'load', path, (fs) => new TextDecoder().decode(fs.readFileSync(path)));
  if (code === undefined) return repl.displayPrompt();
  if (repl.terminal) repl.output.write(`${code}\n`);
  session.evaluate(session.pending + code, true);
}

function startEditor(repl) {
  repl.output.write('// Entering editor mode (Ctrl+D to finish, Ctrl+C to cancel)\n');
  repl.editorMode = true;
  repl._prompt = '';
}

export function defineCommands(repl, session) {
  const define = (keyword, text, action) => repl.defineCommand(keyword, { help: text, action });
  const thenPrompt = (action) => (rest) => {
    action(repl, rest);
    repl.displayPrompt();
  };
  const clears = repl.useGlobal ? 'Alias for .break' : 'Give up the input, and start with a new context';
  define(
    'break',
    'Give up an input of several lines',
    thenPrompt(() => repl.clearBufferedCommand()),
  );
  define('clear', clears, thenPrompt(clear));
  define('exit', 'Exit the REPL', () => repl.close());
  define('help', 'Print this help message', thenPrompt(help));
  define('load', 'Run a file in this session', (path) => load(repl, session, path));
  define('save', 'Save the inputs of this session to a file', thenPrompt(save));
  if (repl.terminal) define('editor', 'Enter editor mode', () => startEditor(repl));
}
