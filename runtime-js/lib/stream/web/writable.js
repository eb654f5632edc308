import { load } from 'native:loader';
import { illegalConstructor, invalidArgType, invalidArgValue } from '../../internal/errors.js';
import { defineHidden } from '../../internal/hidden.js';
import { validateDictionary } from '../../internal/web-idl/arguments.js';
import { defineInterface } from '../../internal/web-idl/interface.js';
import { createSlot } from '../../internal/web-idl/slot.js';
import { STATUS } from '../status.js';
import { makeMovable } from './movable.js';
import { boundHook, readStrategy, rejectOnThrow, stateError } from './support.js';
import { WritableCore, WriteLock } from './writable-core.js';

const streamSlot = createSlot('WritableStream');
const writerSlot = createSlot('WritableStreamDefaultWriter');
const controllerSlot = createSlot('WritableStreamDefaultController');

export function writableCoreOf(stream, name) {
  if (!streamSlot.has(stream)) throw invalidArgType(name, 'WritableStream', stream);
  return streamSlot.of(stream);
}

/** A stream over hooks that need no checks. Returns its core. */
export function createWritable(sink, strategy, facade = Object.create(WritableStream.prototype)) {
  const core = new WritableCore(facade, sink, strategy);
  streamSlot.attach(facade, core);
  core.start(controllerSlot.attach(Object.create(WritableStreamDefaultController.prototype), core));
  return core;
}

function unlocked(stream) {
  const core = streamSlot.of(stream);
  if (core.lock) throw stateError('WritableStream is locked');
  return core;
}

export class WritableStream {
  constructor(sink = {}, strategy = undefined) {
    validateDictionary(sink, 'sink');
    const checkedStrategy = readStrategy(strategy, 1);
    const [abort, close, start, write] = ['abort', 'close', 'start', 'write'].map((name) =>
      boundHook(sink, 'sink', name),
    );
    if (sink.type !== undefined) throw invalidArgValue('type', sink.type, 'is invalid', RangeError);
    createWritable({ abort, close, start, write }, checkedStrategy, this);
  }

  get locked() {
    return streamSlot.of(this).lock !== null;
  }

  abort(reason = undefined) {
    return rejectOnThrow(() => unlocked(this).abort(reason));
  }

  close() {
    return rejectOnThrow(() => unlocked(this).close());
  }

  getWriter() {
    streamSlot.of(this);
    return new WritableStreamDefaultWriter(this);
  }
}
makeMovable(WritableStream, 'stream/web/writable.js:WritableStream');
defineInterface(WritableStream, (stream) => {
  const { lock, state } = streamSlot.of(stream);
  return { locked: lock !== null, state };
});

defineHidden(WritableStream.prototype, {
  get [STATUS.errored]() {
    return streamSlot.of(this).state === 'errored';
  },
  get [STATUS.writable]() {
    return streamSlot.of(this).state === 'writable';
  },
  get [STATUS.closure]() {
    return streamSlot.of(this).closure;
  },
  [STATUS.fail](reason) {
    streamSlot.of(this).fail(reason);
  },
});

function streamOf(writer) {
  const { stream } = writerSlot.of(writer);
  if (stream === null) throw stateError('Writer is not bound to a WritableStream');
  return stream;
}

export class WritableStreamDefaultWriter {
  constructor(stream) {
    writerSlot.attach(this, new WriteLock(writableCoreOf(stream, 'stream')));
  }

  get closed() {
    return rejectOnThrow(() => writerSlot.of(this).closed.promise);
  }

  get desiredSize() {
    return streamOf(this).desiredSize;
  }

  get ready() {
    return rejectOnThrow(() => writerSlot.of(this).ready.promise);
  }

  abort(reason = undefined) {
    return rejectOnThrow(() => streamOf(this).abort(reason));
  }

  close() {
    return rejectOnThrow(() => streamOf(this).close());
  }

  releaseLock() {
    writerSlot.of(this).release();
  }

  write(chunk = undefined) {
    return rejectOnThrow(() => streamOf(this).write(chunk));
  }
}
defineInterface(WritableStreamDefaultWriter, (writer) => {
  const { stream, closed, ready } = writerSlot.of(writer);
  return {
    stream: stream?.facade,
    close: closed.promise,
    ready: ready.promise,
    desiredSize: stream?.desiredSize ?? null,
  };
});

export class WritableStreamDefaultController {
  constructor() {
    throw illegalConstructor();
  }

  get signal() {
    const core = controllerSlot.of(this);
    if (!core.abortController) {
      core.abortController = new (load('events/abort.js').AbortController)();
      if (core.aborted) core.abortController.abort(core.aborted.reason);
    }
    return core.abortController.signal;
  }

  error(reason = undefined) {
    controllerSlot.of(this).fail(reason);
  }
}
defineInterface(WritableStreamDefaultController, (controller) => ({
  stream: controllerSlot.of(controller).facade,
}));
