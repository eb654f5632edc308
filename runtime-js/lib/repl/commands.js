// The commands that start with a dot. `this` is the REPL.

import { requireBuiltin } from 'native:loader';

function withFile(repl, path, verb, action) {
  try {
    action(requireBuiltin('fs'));
  } catch {
    repl.output.write(
      path === '' ? 'The "file" argument must be specified\n' : `Failed to ${verb}: ${path}\n`,
    );
    repl.displayPrompt();
  }
}

export const COMMANDS = {
  break: {
    help: 'Give up an input of several lines',
    action() {
      this.clearBufferedCommand();
      this.displayPrompt();
    },
  },
  clear: {
    help: 'Give up the input, and start with a new context if this one is not global',
    action() {
      this.clearBufferedCommand();
      if (!this.useGlobal) {
        this.output.write('Clearing context...\n');
        this.resetContext();
      }
      this.displayPrompt();
    },
  },
  exit: {
    help: 'Exit the REPL',
    action() {
      this.close();
    },
  },
  help: {
    help: 'Print this help message',
    action() {
      const names = Object.keys(this.commands).sort();
      const width = Math.max(...names.map((name) => name.length)) + 3;
      for (const name of names)
        this.output.write(`${`.${name.padEnd(width)}${this.commands[name].help ?? ''}`.trimEnd()}\n`);
      this.output.write('\nPress Ctrl+C to abort current expression, Ctrl+D to exit the REPL\n');
      this.displayPrompt();
    },
  },
  load: {
    help: 'Run a file in this session',
    action(path) {
      withFile(this, path, 'load', (fs) => this._evaluate(fs.readFileSync(path, 'utf8')));
    },
  },
  save: {
    help: 'Save the inputs of this session to a file',
    action(path) {
      withFile(this, path, 'save', (fs) => {
        fs.writeFileSync(path, this.lines.join('\n'));
        this.output.write(`Session saved to: ${path}\n`);
        this.displayPrompt();
      });
    },
  },
};
