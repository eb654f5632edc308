// Keeps a REPL's history in a file.

import { requireBuiltin } from 'native:loader';
import { validateNumber } from '../internal/validators.js';

const fs = requireBuiltin('fs');

const NOT_PERSISTED = 'REPL session history will not be persisted.';
const VERSION_LINE = '#V2';

const linesOf = (text) => text.split(/\r?\n/).filter(Boolean);

/** Node's: the newest entry first. The lines of an entry run backwards too, between carriage returns. */
const NODE_FORMAT = {
  name: '.node_repl_history',
  decode: (text) => linesOf(text).map((line) => line.split('\r').reverse().join('\n')),
  encode: (entries) => entries.map((entry) => entry.split('\n').reverse().join('\r')).join('\n'),
};

/** The command's: a version, and then the oldest entry first, with line breaks and backslashes escaped. */
export const COIL_FORMAT = {
  name: '.coil_repl_history',
  decode: (text) =>
    linesOf(text.startsWith(VERSION_LINE) ? text.slice(VERSION_LINE.length) : text)
      .map((line) => line.replace(/\\([n\\])/g, (_, letter) => (letter === 'n' ? '\n' : letter)))
      .reverse(),
  encode(entries) {
    const lines = entries.map((entry) => entry.replaceAll('\\', '\\\\').replaceAll('\n', '\\n'));
    return `${[VERSION_LINE, ...lines.reverse()].join('\n')}\n`;
  },
};

function tell(repl, text) {
  repl.output.write(`\n${text}\n`);
  if (repl.terminal) repl._refreshLine();
}

/** A REPL's `historyManager`. */
class HistoryFile {
  /** Each write is finished at once. */
  isFlushing = false;
  #repl;
  #format;
  /** Set while the history is being kept. */
  #path;
  /** Every entry that this session has had, which tells those of other sessions from those that it dropped. */
  #known = new Set();

  constructor(repl, format) {
    this.#repl = repl;
    this.#format = format;
  }

  open(given) {
    let path = given;
    try {
      path ??= requireBuiltin('path').join(requireBuiltin('os').homedir(), this.#format.name);
    } catch {
      return tell(this.#repl, `Error: Could not get the home directory.\n${NOT_PERSISTED}`);
    }
    try {
      this.#path = requireBuiltin('path').resolve(path);
      const entries = this.#read();
      this.#known = new Set(entries);
      this.#repl.history = entries.slice(0, this.#repl.historySize);
    } catch {
      return this.#giveUp('open');
    }
    this.#repl.on('history', (history) => this.#save(history));
  }

  #giveUp(verb) {
    this.#path = undefined;
    tell(this.#repl, `Error: Could not ${verb} history file.\n${NOT_PERSISTED}`);
  }

  #read() {
    const descriptor = fs.openSync(this.#path, 'a+', 0o600);
    try {
      const text = new TextDecoder().decode(fs.readFileSync(descriptor));
      if (text.startsWith(`${VERSION_LINE}\n`)) this.#format = COIL_FORMAT;
      return this.#format.decode(text);
    } finally {
      fs.closeSync(descriptor);
    }
  }

  #save(history) {
    if (this.#path === undefined) return;
    for (const entry of history) this.#known.add(entry);
    try {
      const foreign = this.#read().filter((entry) => !this.#known.has(entry));
      const entries = history.toSpliced(1, 0, ...foreign).slice(0, this.#repl.historySize);
      fs.writeFileSync(this.#path, this.#format.encode(entries));
    } catch {
      return this.#giveUp('write');
    }
    this.#repl.emit('flushHistory');
  }

  /** Tells a user who first looks for earlier sessions why there are none. */
  explainAbsence() {
    if (this.#path !== undefined || this.hasExplained || this.#repl.history.length > 0) return;
    this.hasExplained = true;
    const advice =
      'Set the NODE_REPL_HISTORY environment\nvariable to a valid, user-writable path to enable.';
    tell(this.#repl, `Persistent history support disabled. ${advice}`);
  }
}

/** @param {string | object} [config] A path, or the options of `setupHistory`. A blank path keeps no file. */
export function setUpHistory(repl, config, callback, format = NODE_FORMAT) {
  const options = typeof config === 'string' ? { filePath: config } : (config ?? {});
  const { filePath, size = repl.historySize, onHistoryFileLoaded } = options;
  validateNumber(size, 'size', 0);
  repl.historySize = size;
  repl.removeHistoryDuplicates = Boolean(options.removeHistoryDuplicates ?? repl.removeHistoryDuplicates);
  repl.historyManager = new HistoryFile(repl, format);
  const path = typeof filePath === 'string' ? filePath.trim() : filePath;
  if (path !== '') repl.historyManager.open(path);
  const onLoaded = callback ?? onHistoryFileLoaded;
  if (onLoaded) process.nextTick(onLoaded, null, repl);
}
