// `exec` and `execFile`

import { normalizeEncoding } from 'native:buffer';
import { Buffer } from '../buffer/buffer.js';
import { describeErrno } from '../net/errors.js';
import { outputTooLong } from './errors.js';
import childProcess from './index.js';
import { copyOptions, execFileArguments, limitsOf, MAX_BUFFER, shellOptions } from './options.js';
import { spawn } from './spawn.js';

/** Keeps what `stream` gives, up to `limit` bytes. Returns a function that gives all of it. */
function collect(stream, encoding, limit, onOverflow) {
  const chunks = [];
  let room = limit;
  if (encoding) stream?.setEncoding(encoding);
  stream?.on('data', (chunk) => {
    if (room < 0) return;
    const size = Buffer.byteLength(chunk, stream.readableEncoding);
    chunks.push(size > room ? chunk.slice(0, room) : chunk);
    room -= size;
    if (room < 0) onOverflow();
  });
  return () => (encoding || stream?.readableEncoding ? chunks.join('') : Buffer.concat(chunks));
}

export function execFile(file, ...rest) {
  const { args, options: given, callback } = execFileArguments(...rest);
  const options = copyOptions(given, { encoding: 'utf8', maxBuffer: MAX_BUFFER });
  const { timeout, maxBuffer, killSignal } = limitsOf(options);
  const { cwd, env, uid, gid, shell, signal, argv0 } = options;
  const child = spawn(file, args, { cwd, env, uid, gid, shell, signal, argv0, killSignal });
  const encoding = Buffer.isEncoding(options.encoding) ? normalizeEncoding(options.encoding) : undefined;
  let failure;
  let wasStopped = false;
  let isOver = false;

  function dropOutput() {
    child.stdout?.destroy();
    child.stderr?.destroy();
  }

  function stop() {
    wasStopped = true;
    dropOutput();
    child.kill(killSignal);
  }

  const timer = timeout > 0 ? setTimeout(stop, timeout) : undefined;
  const [stdout, stderr] = ['stdout', 'stderr'].map((name) =>
    collect(child[name], encoding, maxBuffer ?? Infinity, () => {
      failure ??= outputTooLong(name);
      stop();
    }),
  );

  function report(status, endingSignal) {
    if (isOver) return;
    isOver = true;
    clearTimeout(timer);
    if (!callback) return;
    if (!failure && status === 0 && endingSignal === null) return callback(null, stdout(), stderr());
    const cmd = [file, ...args].join(' ');
    failure ??= Object.assign(new Error(`Command failed: ${cmd}\n${stderr()}`), {
      code: status < 0 ? describeErrno(status)[0] : status,
      killed: child.killed || wasStopped,
      signal: endingSignal,
    });
    failure.cmd = cmd;
    callback(failure, stdout(), stderr());
  }

  return child.on('close', report).on('error', (error) => {
    failure = error;
    dropOutput();
    report();
  });
}

export function exec(command, options, callback) {
  const [given, onEnd] = typeof options === 'function' ? [undefined, options] : [options, callback];
  return childProcess.execFile(command, shellOptions(command, given), onEnd);
}

/** What `util.promisify` makes of `exec` or `execFile`. */
export function promised(name, args) {
  const { promise, resolve, reject } = Promise.withResolvers();
  const settle = (error, stdout, stderr) =>
    error ? reject(Object.assign(error, { stdout, stderr })) : resolve({ stdout, stderr });
  promise.child = (name === 'exec' ? exec : execFile)(...args, settle);
  return promise;
}
