// Where a console's text goes, and the state that shapes it.

import { disableShortcut, isTerminal, writeDirect } from 'native:console';
import { hasColors } from '../util/colors.js';
import { formatList } from '../util/format.js';

export const STDOUT = 1;
export const STDERR = 2;

const ignore = () => {};

/** Writes that have the same callback share one tick. */
const callbacks = new WeakMap();

function callbackFor(stream) {
  if (!callbacks.has(stream)) {
    callbacks.set(stream, (error) => {
      // The event comes after this callback.
      if (error && !stream._writableState?.errorEmitted && stream.listenerCount('error') === 0)
        stream.once('error', ignore);
    });
  }
  return callbacks.get(stream);
}

/** Writes so that neither a throw nor an `'error'` event from the stream reaches the script. */
function writeQuietly(stream, text) {
  try {
    stream.once('error', ignore);
    stream.write(text, callbackFor(stream));
  } catch (error) {
    if (error?.name === 'RangeError' && /call stack size/.test(error.message)) throw error;
  } finally {
    stream.removeListener('error', ignore);
  }
}

export class Output {
  counts = new Map();
  timers = new Map();
  indent = '';

  /** Without `stdout` and `stderr`, this is the process's own output, and makes no stream until it has to. */
  constructor({
    stdout,
    stderr,
    ignoreErrors = true,
    colorMode = 'auto',
    inspectOptions,
    groupIndentation = 2,
  }) {
    this.streams = [undefined, stdout, stderr];
    this.ignoreErrors = ignoreErrors;
    this.colorMode = colorMode;
    this.inspectOptions = inspectOptions;
    this.groupIndentation = groupIndentation;
    this.isGlobal = stdout === undefined;
  }

  stream(fd) {
    return this.streams[fd] ?? (fd === STDOUT ? process.stdout : process.stderr);
  }

  redirect(fd, stream) {
    if (this.isGlobal) disableShortcut();
    this.streams[fd] = stream;
  }

  /** The stream, unless it is certain to be a pipe or a file that has no stream yet. */
  possibleTerminal(fd) {
    const isUntouched = this.streams[fd] === undefined && !isTerminal(fd) && writeDirect(fd, '');
    return isUntouched ? undefined : this.stream(fd);
  }

  optionsFor(fd) {
    const given =
      this.inspectOptions instanceof Map ? this.inspectOptions.get(this.stream(fd)) : this.inspectOptions;
    const colors = this.colorMode === 'auto' ? hasColors(this.possibleTerminal(fd)) : this.colorMode;
    return colors && given?.colors === undefined ? { ...given, colors } : given;
  }

  format(fd, values) {
    return values.length === 1 && typeof values[0] === 'string'
      ? values[0]
      : formatList(this.optionsFor(fd), values);
  }

  changeIndent(levels) {
    if (this.isGlobal) disableShortcut();
    this.indent = ' '.repeat(Math.max(this.indent.length + levels * this.groupIndentation, 0));
  }

  writeLine(fd, text) {
    const { indent } = this;
    const line = indent === '' ? `${text}\n` : `${indent}${text.replaceAll('\n', `\n${indent}`)}\n`;
    if (this.streams[fd] === undefined && writeDirect(fd, line)) return;
    if (this.ignoreErrors) writeQuietly(this.stream(fd), line);
    else this.stream(fd).write(line);
  }
}
