// Seeded sequences of calls on a web stream. The calls of its source or sink and the outcome of every promise are
// traced, step by step, and each trace is printed as a digest.
// A few seeds in 1,000 differ, where a failure races a slow hook, or Node trips an assertion of its own.
// `FIRST COUNT` as arguments runs other seeds. One `SEED` prints its whole trace, for `cargo xtask compare`.
const { createHash } = require('node:crypto');

const STEPS = 16;
const turn = () => new Promise(setImmediate);

function show(value) {
  if (value instanceof Error) return `!${value.name === 'Error' ? value.message : value.name}`;
  if (ArrayBuffer.isView(value)) return `${value.constructor.name}(${value})`;
  if (Array.isArray(value)) return `[${value.map(show)}]`;
  if (typeof value === 'object' && value !== null) return 'done' in value ? `{${value.done} ${show(value.value)}}` : value.constructor.name;
  return String(value);
}

class Scenario {
  /** What happened in this step. The standard leaves hosts some freedom in the count of microtasks, so it is sorted. */
  events = [];
  /** Answers of the source or the sink that a later step gives. */
  owed = [];
  actions = [['answer', () => this.owed.shift()?.()], ['answer', () => this.owed.shift()?.()]];
  serial = 0;
  fuel = 30;

  constructor(seed) {
    this.state = Math.imul(seed + 1, 0x9e3779b1) | 1;
    this.risk = this.pick([0, 0, 5, 15]);
    this.pick([
      () => this.consume('r', this.source(false)),
      () => this.consume('r', this.source(true), [Uint8Array, Uint8Array, Uint16Array]),
      () => this.produce(this.sink()),
      () => {
        const { readable, writable } = this.transform();
        this.consume('r', readable);
        this.produce(writable);
      },
      () => this.source(false).tee().forEach((branch, index) => this.consume(`r${index}`, branch)),
      () => this.source(true, false).tee().forEach((branch, index) => this.consume(`r${index}`, branch, [Uint8Array])),
      () => this.pipe(this.source(false, false), this.sink()),
    ])();
  }

  below(limit) {
    this.state ^= this.state << 13;
    this.state ^= this.state >>> 17;
    this.state ^= this.state << 5;
    return (this.state >>> 8) % limit;
  }

  chance = (percent) => this.below(100) < percent;
  pick = (choices) => choices[this.below(choices.length)];
  log = (...words) => this.events.push(words.map(show).join(' '));
  strategy = () => ({ highWaterMark: this.pick([0, 1, 1, 3]) });

  offer(weight, name, action) {
    for (let count = 0; count < weight; count++) this.actions.push([name, action]);
  }

  /** An action that ends things, which only some scenarios have. */
  offerRarely(name, action) {
    if (this.chance(20 + this.risk * 3)) this.offer(1, name, action);
  }

  attempt(name, action) {
    try {
      const result = action();
      if (result instanceof Promise) result.then((value) => this.log(name, 'gave', value), (error) => this.log(name, 'failed', error));
      else this.log(name, 'returned', result);
    } catch (error) {
      this.log(name, 'threw', error);
    }
  }

  /** A method of a source or sink. It always answers in one way: at once, in a later step, or by failing. */
  hook(name, work) {
    const isSlow = this.chance(35);
    const failsAt = this.chance(this.risk) ? this.below(3) : -1;
    let calls = 0;
    return (...args) => {
      this.log(name, calls, ...args);
      if (calls++ === failsAt) return Promise.reject(new Error(name));
      if (this.fuel-- > 0) work?.(...args);
      return isSlow ? new Promise((resolve) => this.owed.push(resolve)) : undefined;
    };
  }

  /** Hosts differ in how often they pull for a pipe, and for a byte source that also enqueues unasked. */
  source(isBytes, isPulled = !isBytes || this.chance(50)) {
    let controller;
    let produced = 0;
    const enqueue = () => controller.enqueue(isBytes ? Uint8Array.from({ length: 1 + (produced % 3) }, () => ++produced) : ++produced);
    const respond = () => {
      controller.byobRequest.view[0] = ++produced;
      controller.byobRequest.respond(1);
    };
    const onPull = this.pick([undefined, enqueue, isBytes ? () => (controller.byobRequest ? respond() : enqueue()) : enqueue]);
    if (!(isBytes && isPulled)) this.offer(3, 'enqueue', enqueue);
    this.offer(1, 'room', () => controller.desiredSize);
    if (isBytes) this.offer(2, 'respond', () => controller.byobRequest && respond());
    this.offerRarely('close', () => {
      controller.close();
      controller.byobRequest?.respond(0);
    });
    this.offerRarely('error', () => controller.error(new Error('source')));
    const start = this.hook('start', (given) => (controller = given));
    const bytes = isBytes && { type: 'bytes', autoAllocateChunkSize: this.pick([undefined, 4]) };
    return new ReadableStream({ ...bytes, start, pull: isPulled ? this.hook('pull', onPull) : undefined, cancel: this.hook('cancel') }, this.strategy());
  }

  sink() {
    let controller;
    this.offerRarely('sink error', () => controller.error(new Error('sink')));
    this.offer(1, 'signal', () => controller.signal.aborted);
    const hooks = { write: this.hook('sink write'), close: this.hook('sink close'), abort: this.hook('sink abort') };
    return new WritableStream({ ...hooks, start: this.hook('sink start', (given) => (controller = given)) }, this.strategy());
  }

  transform() {
    let controller;
    this.offerRarely('terminate', () => controller.terminate());
    this.offerRarely('error', () => controller.error(new Error('transformer')));
    this.offer(1, 'enqueue', () => controller.enqueue('extra'));
    const transformer = {
      start: this.hook('start', (given) => (controller = given)),
      transform: this.hook('transform', (chunk) => chunk % 3 > 0 && controller.enqueue(chunk)),
      flush: this.hook('flush', () => controller.enqueue('last')),
      cancel: this.hook('cancel'),
    };
    return new TransformStream(transformer, this.strategy(), this.strategy());
  }

  consume(id, stream, views) {
    let reader;
    const lock = () => {
      reader?.releaseLock();
      reader = stream.getReader(views && this.chance(60) ? { mode: 'byob' } : undefined);
      return reader.closed;
    };
    this.attempt(`${id} closed`, lock);
    // Node loses track of a byte stream's reads when its reader changes.
    if (!views) this.offer(1, `${id} closed`, lock);
    this.offer(5, `${id} read`, () => {
      if (reader instanceof ReadableStreamDefaultReader) return reader.read();
      return reader.read(new (this.pick(views))(this.pick([2, 5])), { min: this.pick([1, 1, 2]) });
    });
    this.offerRarely(`${id} cancel`, () => reader.cancel(id));
  }

  produce(stream) {
    let writer;
    const lock = () => {
      writer?.releaseLock();
      writer = stream.getWriter();
      return writer.closed;
    };
    this.attempt('writer closed', lock);
    this.offer(1, 'writer closed', lock);
    // A write to a closed stream trips an internal assertion of Node's.
    let isClosing = false;
    this.offer(5, 'write', () => isClosing || writer.write(this.serial));
    this.offer(1, 'ready', () => writer.ready);
    this.offer(1, 'writer room', () => writer.desiredSize);
    this.offerRarely('writer close', () => (isClosing = true) && writer.close());
    this.offerRarely('abort', () => writer.abort(new Error('writer')));
  }

  pipe(source, sink) {
    const controller = new AbortController();
    const options = { preventClose: this.chance(20), preventAbort: this.chance(20), preventCancel: this.chance(20) };
    this.attempt('pipe', () => source.pipeTo(sink, { ...options, signal: controller.signal }));
    this.offer(1, 'locks', () => [source.locked, sink.locked]);
    this.offerRarely('signal abort', () => controller.abort(new Error('signal')));
  }

  async run() {
    const trace = [];
    for (; this.serial < STEPS; this.serial++) {
      await turn();
      trace.push(...this.events.splice(0).sort(), '--');
      const [name, action] = this.pick(this.actions);
      this.attempt(`${name} #${this.serial}`, action);
    }
    await turn();
    return [...trace, ...this.events.sort()];
  }
}

async function main([first = 0, count = 200], isOneSeed) {
  let scenario;
  process.on('unhandledRejection', (error) => scenario.log('unhandled', error));
  for (let seed = first; seed < first + (isOneSeed ? 1 : count); seed++) {
    scenario = new Scenario(seed);
    const trace = (await scenario.run()).join('\n');
    console.log(isOneSeed ? trace : `seed ${seed}: ${createHash('sha1').update(trace).digest('hex').slice(0, 12)}`);
  }
}
main(process.argv.slice(2).map(Number), process.argv.length === 3);
