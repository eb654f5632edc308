import { illegalConstructor, invalidArgValue } from '../../internal/errors.js';
import { validateDictionary } from '../../internal/web-idl/arguments.js';
import { defineInterface } from '../../internal/web-idl/interface.js';
import { createSlot } from '../../internal/web-idl/slot.js';
import { makeMovable } from './movable.js';
import { createValueStream } from './readable.js';
import { boundHook, callHook, Outcome, readStrategy, stateError } from './support.js';
import { createWritable } from './writable.js';

const streamSlot = createSlot('TransformStream');
const controllerSlot = createSlot('TransformStreamDefaultController');

class TransformCore {
  /** Pending while the readable side is full. Writes wait for it. */
  room = new Outcome();
  /** Pending from a pull until the readable side is full again. */
  #pull = null;
  /** The outcome of whichever came first: close, abort or cancel. */
  #ending = null;
  #hooks;
  #controller = controllerSlot.attach(Object.create(TransformStreamDefaultController.prototype), this);

  constructor(facade, hooks, writableStrategy, readableStrategy) {
    this.facade = facade;
    this.#hooks = hooks;
    this.started = Promise.withResolvers();
    const start = () => this.started.promise;
    const sink = {
      start,
      write: (chunk) => this.#write(chunk),
      close: () => this.#close(),
      abort: (reason) => this.#abort(reason),
    };
    this.input = createWritable(sink, writableStrategy);
    const source = { start, pull: () => this.#onPull(), cancel: (reason) => this.#cancel(reason) };
    this.output = createValueStream(source, readableStrategy);
    this.output.start();
  }

  start() {
    this.started.resolve(this.#hooks.start?.(this.#controller));
  }

  #onPull() {
    this.room.resolve();
    this.#pull = new Outcome();
    return this.#pull.promise;
  }

  enqueue(chunk) {
    if (!this.output.isOpen) throw stateError('Unable to enqueue');
    try {
      this.output.enqueue(chunk);
    } catch (error) {
      this.#failInput(error);
      throw this.output.stream.storedError;
    }
    if (this.output.wantsChunks || this.room.isPending) return;
    this.room = new Outcome();
    this.#pull?.resolve();
  }

  #failInput(reason) {
    this.input.fail(reason);
    this.room.resolve();
  }

  fail(reason) {
    this.output.fail(reason);
    this.#failInput(reason);
  }

  terminate() {
    this.output.close();
    this.#failInput(stateError('TransformStream has been terminated'));
  }

  async #write(chunk) {
    if (this.room.isPending) {
      await this.room.promise;
      if (this.input.state === 'erroring') throw this.input.storedError;
    }
    // A cancel that is under way is about to fail this side, and the transformer has had its last call.
    if (this.#ending) return this.#ending.then(() => Promise.reject(this.input.storedError));
    try {
      await callHook(this.#hooks.transform ?? ((value) => this.enqueue(value)), chunk, this.#controller);
    } catch (error) {
      this.fail(error);
      throw error;
    }
  }

  /** Calls the transformer's last hook, once, and passes its outcome on to the `other` side. */
  #end(hook, argument, other, onSuccess, onFailure) {
    if (this.#ending) return this.#ending;
    const { promise, resolve, reject } = Promise.withResolvers();
    this.#ending = promise;
    const onDone = () => {
      if (other.state === 'errored') return reject(other.storedError);
      onSuccess();
      resolve();
    };
    callHook(hook, argument).then(onDone, (error) => {
      onFailure(error);
      reject(error);
    });
    return promise;
  }

  #close() {
    const { output } = this;
    return this.#end(
      this.#hooks.flush,
      this.#controller,
      output.stream,
      () => output.close(),
      (error) => output.fail(error),
    );
  }

  #abort(reason) {
    const fail = (error) => this.output.fail(error);
    return this.#end(this.#hooks.cancel, reason, this.output.stream, () => fail(reason), fail);
  }

  #cancel(reason) {
    const fail = (error) => this.#failInput(error);
    return this.#end(this.#hooks.cancel, reason, this.input, () => fail(reason), fail);
  }
}

export class TransformStream {
  constructor(transformer = {}, writableStrategy = undefined, readableStrategy = undefined) {
    validateDictionary(transformer, 'transformer');
    const inputStrategy = readStrategy(writableStrategy, 1, 'writableStrategy');
    const outputStrategy = readStrategy(readableStrategy, 0, 'readableStrategy');
    for (const name of ['readableType', 'writableType']) {
      const type = transformer[name];
      if (type !== undefined) throw invalidArgValue(`transformer.${name}`, type, 'is invalid', RangeError);
    }
    const hooks = {};
    for (const name of ['cancel', 'flush', 'start', 'transform'])
      hooks[name] = boundHook(transformer, 'transformer', name);
    const core = new TransformCore(this, hooks, inputStrategy, outputStrategy);
    streamSlot.attach(this, core);
    core.start();
  }

  get readable() {
    return streamSlot.of(this).output.stream.facade;
  }

  get writable() {
    return streamSlot.of(this).input.facade;
  }
}
makeMovable(TransformStream, 'stream/web/transform.js:TransformStream');
defineInterface(TransformStream, (stream) => ({
  readable: stream.readable,
  writable: stream.writable,
  backpressure: streamSlot.of(stream).room.isPending,
}));

export class TransformStreamDefaultController {
  constructor() {
    throw illegalConstructor();
  }

  get desiredSize() {
    return controllerSlot.of(this).output.desiredSize;
  }

  enqueue(chunk = undefined) {
    controllerSlot.of(this).enqueue(chunk);
  }

  error(reason = undefined) {
    controllerSlot.of(this).fail(reason);
  }

  terminate() {
    controllerSlot.of(this).terminate();
  }
}
defineInterface(TransformStreamDefaultController, (controller) => ({
  stream: controllerSlot.of(controller).facade,
}));
