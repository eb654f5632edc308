// node:wasi. The system calls are Rust, apart from the two that end or signal the process.

import { codedError, invalidArgType, invalidArgValue } from '../internal/errors.js';
import {
  validateArray,
  validateBoolean,
  validateFunction,
  validateInt32,
  validateObject,
  validateString,
} from '../internal/validators.js';
import { requireWasm } from '../wasm/native.js';

process.emitWarning('WASI is an experimental feature and might change at any time', 'ExperimentalWarning');

const IMPORT_NAMES = { __proto__: null, unstable: 'wasi_unstable', preview1: 'wasi_snapshot_preview1' };
/** By WASI's numbers, which start at 1. */
const SIGNALS =
  'HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM CHLD CONT STOP TSTP TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH POLL PWR SYS';
const ENOSYS = 52;
/** What `proc_exit` throws, to unwind the program. */
const kExitCode = Symbol('kExitCode');

function validateAbsent(value, name) {
  if (value !== undefined) throw invalidArgType(name, 'undefined', value);
}

function raise(number) {
  const name = SIGNALS.split(' ')[number - 1];
  if (name === undefined) return ENOSYS;
  process.kill(process.pid, `SIG${name}`);
  return 0;
}

class WASI {
  #importName;
  #system;
  #hasStarted = false;
  #exitCode = 0;

  constructor(options = {}) {
    validateObject(options, 'options');
    const { version, args = [], env = {}, preopens = {}, returnOnExit = true } = options;
    const { stdin = 0, stdout = 1, stderr = 2 } = options;
    validateString(version, 'options.version');
    this.#importName = IMPORT_NAMES[version];
    if (this.#importName === undefined)
      throw invalidArgValue('options.version', version, 'unsupported WASI version');
    validateArray(args, 'options.args');
    validateObject(env, 'options.env');
    validateObject(preopens, 'options.preopens');
    for (const [name, number] of Object.entries({ stdin, stdout, stderr }))
      validateInt32(number, `options.${name}`, 0);
    validateBoolean(returnOnExit, 'options.returnOnExit');

    const variables = Object.entries(env).filter(([, value]) => value !== undefined);
    this.#system = new (requireWasm('WASI').System)(
      Array.from(args, String),
      variables.map(([name, value]) => `${name}=${value}`),
      Object.keys(preopens),
      Object.values(preopens).map(String),
      [stdin, stdout, stderr],
    );
    this.wasiImport = Object.assign(this.#system.calls(), {
      proc_exit: (code) => {
        if (!returnOnExit) process.exit(code);
        this.#exitCode = code;
        throw kExitCode;
      },
      proc_raise: raise,
    });
  }

  finalizeBindings(instance, { memory = instance?.exports?.memory } = {}) {
    if (this.#hasStarted)
      throw codedError(Error, 'ERR_WASI_ALREADY_STARTED', 'WASI instance has already started');
    validateObject(instance, 'instance');
    validateObject(instance.exports, 'instance.exports');
    this.#system.setMemory(memory);
    this.#hasStarted = true;
  }

  /** Runs a command, and returns its exit code. */
  start(instance) {
    this.finalizeBindings(instance);
    const { _start, _initialize } = instance.exports;
    validateFunction(_start, 'instance.exports._start');
    validateAbsent(_initialize, 'instance.exports._initialize');
    try {
      _start();
    } catch (error) {
      if (error !== kExitCode) throw error;
    }
    return this.#exitCode;
  }

  /** Readies a reactor, whose exports the script then calls. */
  initialize(instance) {
    this.finalizeBindings(instance);
    const { _start, _initialize } = instance.exports;
    validateAbsent(_start, 'instance.exports._start');
    if (_initialize === undefined) return;
    validateFunction(_initialize, 'instance.exports._initialize');
    _initialize();
  }

  getImportObject() {
    return { [this.#importName]: this.wasiImport };
  }
}

export default { WASI };
