// Seeded sequences of calls on a few streams, whose hooks and listeners call back into them. Every event, result,
// tick and state is traced, and each trace is printed as a digest.
// About one seed in 500 differs, nearly always since Node's length goes negative after a `read` inside `_read`.
// `FIRST COUNT` as arguments runs other seeds. One `SEED` prints its whole trace, for `cargo xtask compare`.
const { createHash } = require('node:crypto');
const stream = require('node:stream');

const READ_FIELDS = 'length highWaterMark flowing reading sync ended endEmitted needReadable emittedReadable readableListening resumeScheduled readingMore dataEmitted destroyed closed errorEmitted'.split(' ');
const WRITE_FIELDS = 'length corked pendingcb writing sync needDrain ending ended finalCalled prefinished finished destroyed closed errorEmitted'.split(' ');
const EVENTS = 'end finish prefinish drain close pause resume pipe unpipe'.split(' ');
const STEPS = 14;
/** Calls that hooks and listeners may make in one scenario, so that it ends. */
const FUEL = 50;

const turn = () => new Promise(setImmediate);

function show(value) {
  if (value instanceof Error) return `!${value.code ?? value.message}`;
  if (Buffer.isBuffer(value)) return `<${value.toString('hex')}>`;
  if (Array.isArray(value)) return `[${value.map(show)}]`;
  return value instanceof stream ? value.id : String(value);
}

function stateOf({ _readableState: output, _writableState: input }) {
  const list = (state, fields) => (state ? fields.map((field) => +state[field] + (state[field] === null ? '?' : '')).join(',') : '');
  return `${list(output, READ_FIELDS)}/${list(input, WRITE_FIELDS)}`;
}

class Scenario {
  trace = [];
  fuel = FUEL;
  serial = 0;

  constructor(seed) {
    this.state = Math.imul(seed + 1, 0x9e3779b1) | 1;
    this.objectMode = this.chance(35);
    // Most scenarios meet no failure, so that they get far.
    this.risk = this.pick([0, 0, 0, 3, 12]);
    this.streams = Array.from({ length: this.pick([1, 1, 2, 2, 3]) }, (_, index) => this.create('abc'[index]));
  }

  below(limit) {
    this.state ^= this.state << 13;
    this.state ^= this.state >>> 17;
    this.state ^= this.state << 5;
    return (this.state >>> 8) % limit;
  }

  chance = (percent) => this.below(100) < percent;
  pick = (choices) => choices[this.below(choices.length)];
  log = (...words) => this.trace.push(words.map(show).join(' '));
  failure = () => (this.chance(this.risk) ? new Error(`e${this.serial++}`) : undefined);
  report = (label) => (...args) => this.log(label, ...args.slice(0, 1));

  chunk() {
    if (this.chance(6)) return this.pick(['', Buffer.alloc(0), undefined]);
    if (this.chance(this.risk)) return 7;
    const text = 'abcé€fgh'.substr(this.serial++ % 6, 1 + this.below(3));
    return this.pick([text, Buffer.from(text), Buffer.from(text).subarray(0, 2)]);
  }

  /** Runs `action` at once, or from one of the queues. */
  sometime(pace, action) {
    const when = pace ?? this.below(5);
    if (when < 2) action();
    else [process.nextTick, queueMicrotask, setImmediate][when - 2](action);
  }

  create(id) {
    const kind = this.pick(['Readable', 'Readable', 'Writable', 'Duplex', 'Transform', 'Transform', 'PassThrough']);
    const pace = this.pick([0, 2, 4, undefined, undefined]);
    const hook = (name, work) => (...args) => {
      this.log(id, name, ...args.filter((arg) => typeof arg !== 'function'), stateOf(made));
      // Node loses a write that is made from inside `_writev`.
      if (name !== '_writev') this.meddle(made, 6);
      this.sometime(pace, () => work(args.at(-1), args[0]));
    };
    const answer = (done) => {
      done(this.failure());
      if (this.chance(this.risk / 3)) done();
    };
    const options = {
      objectMode: this.objectMode,
      highWaterMark: this.pick([0, 1, 2, 3, 5, 16]),
      autoDestroy: this.chance(85),
      emitClose: this.chance(92),
      allowHalfOpen: this.chance(75),
      decodeStrings: this.chance(85),
      encoding: this.chance(15) ? this.pick(['utf8', 'hex']) : undefined,
    };
    if (this.chance(12)) options.construct = hook('_construct', answer);
    if (this.chance(25)) options.destroy = hook('_destroy', (done, error) => done(this.failure() ?? error));
    if (this.chance(25)) options.final = hook('_final', answer);
    if (kind === 'Transform') {
      options.transform = hook('_transform', (done, chunk) => {
        if (this.chance(25)) this.call(made, this.chance(12) ? 'pushEnd' : 'push');
        done(this.failure(), this.chance(75) ? chunk : undefined);
      });
      if (this.chance(40)) options.flush = hook('_flush', (done) => done(this.failure(), this.chunk()));
    } else if (kind !== 'PassThrough') {
      options.read = hook('_read', () => {
        for (let count = this.pick([0, 1, 1, 1, 1, 2]); count > 0 && this.fuel-- > 0; count--) {
          this.call(made, this.chance(10) ? 'pushEnd' : 'push');
        }
      });
      options.write = hook('_write', answer);
      if (this.chance(35)) {
        const writev = hook('_writev', answer);
        options.writev = (batch, done) => writev(batch.map(({ chunk }) => chunk), done);
      }
    }
    const made = Object.assign(new stream[kind](options), { id }).setMaxListeners(0);
    this.log(id, kind, JSON.stringify(options));
    made.on('error', this.report(`${id} error`));
    for (const event of EVENTS) made.on(event, () => this.heard(made, event));
    return made;
  }

  heard(target, ...words) {
    this.log(target, 'on', ...words, stateOf(target));
    this.meddle(target, 12);
  }

  meddle(target, percent) {
    if (this.chance(percent) && this.fuel-- > 0) this.act(target);
  }

  act(target) {
    const names = ['finished', ...(target.push ? READ_CALLS : []), ...(target.write ? WRITE_CALLS : [])];
    this.call(target, this.chance(this.risk + 1) ? this.pick(['destroy', 'destroyAny']) : this.pick(names));
  }

  call(target, name) {
    this.log(target, name);
    try {
      this.log(target, name, 'gave', CALLS[name](target, this), stateOf(target));
    } catch (error) {
      this.log(target, name, 'threw', error);
    }
  }

  /** Pipes run forward only, since a ring would never rest. */
  downstreamOf(source) {
    return this.pick([undefined, ...this.streams.filter((other) => other.write && other.id > source.id)].reverse());
  }

  /** Marks the next few ticks and microtasks in the trace, which shows in which of them each event falls. */
  markQueues(depth = 1) {
    process.nextTick(() => {
      this.log('tick', depth);
      if (depth < 5) this.markQueues(depth + 1);
    });
    if (depth === 1) queueMicrotask(this.report('microtask'));
  }

  async run() {
    for (let step = 0; step < STEPS; step++) {
      await new Promise((resolve) => {
        setImmediate(() => {
          for (let count = 1 + this.below(3); count > 0; count--) this.act(this.pick(this.streams));
          this.markQueues();
          resolve();
        });
      });
    }
    this.fuel = 0;
    for (let seen = -1; seen !== this.trace.length; await turn()) seen = this.trace.length;
    for (const each of this.streams) this.log(each, stateOf(each), `${[...EVENTS, 'data', 'readable', 'error'].map((name) => `${name}:${each.listenerCount(name)}`)}`);
    return this.trace;
  }
}

const CALLS = {
  push: (target, scenario) => target.push(scenario.chunk()),
  pushEnd: (target) => target.push(null),
  unshift: (target, scenario) => target.unshift(scenario.chunk()),
  read: (target) => target.read(),
  readSome: (target, scenario) => target.read(scenario.pick([0, 0, 1, 1, 2, 3, 7, -1, 1.5, '2', NaN])),
  pause: (target) => target.pause().isPaused(),
  resume: (target) => target.resume().isPaused(),
  setEncoding: (target, scenario) => !scenario.objectMode && scenario.chance(30) && target.setEncoding('utf8'),
  onData: (target, scenario) => target[scenario.pick(['on', 'on', 'once'])]('data', (chunk) => scenario.heard(target, 'data', chunk)),
  onReadable(target, scenario) {
    const isGreedy = scenario.chance(60);
    return target[scenario.pick(['on', 'once'])]('readable', () => {
      scenario.heard(target, 'readable');
      for (let chunk; isGreedy && (chunk = target.read()) !== null; ) scenario.log(target, 'took', chunk);
    });
  },
  stopListening(target, scenario) {
    const event = scenario.pick(['data', 'readable', 'readable']);
    const [listener] = target.listeners(event);
    return listener && scenario.chance(70) ? target.off(event, listener) : target.removeAllListeners(event);
  },
  pipe(target, scenario) {
    const destination = scenario.downstreamOf(target);
    return destination && target.pipe(destination, { end: scenario.chance(85) });
  },
  unpipe: (target, scenario) => target.unpipe(scenario.downstreamOf(target)),
  iterate(target, scenario) {
    const limit = scenario.pick([1, 2, 9]);
    const consume = async (count) => {
      for await (const chunk of target.iterator({ destroyOnReturn: scenario.chance(30) })) {
        scenario.log(target, 'yielded', chunk);
        if (++count === limit) break;
      }
    };
    if (scenario.chance(40)) consume(0).then(scenario.report('iterated'), scenario.report('iteration failed'));
  },
  pipeline(target, scenario) {
    const destination = scenario.downstreamOf(target);
    if (destination) stream.pipeline(target, destination, scenario.report('pipeline'));
  },
  pump(target, scenario) {
    if (scenario.chance(20)) stream.pipeline(['p', 'qr', 's'], target, scenario.report('pumped'));
  },
  write: (target, scenario) => target.write(scenario.chunk() ?? 'x'),
  writeWithCallback: (target, scenario) => target.write(scenario.chunk() ?? 'x', scenario.report(`written ${scenario.serial}`)),
  writeWithSameCallback: (target, scenario) => target.write('s', (scenario.shared ??= scenario.report('written'))),
  cork: (target) => target.cork(),
  uncork: (target) => target.uncork(),
  // Node never calls back from an `end` that follows `destroy`.
  end: (target, scenario) => scenario.chance(40) && target.end(scenario.chance(30) ? 'z' : undefined, scenario.chance(50) && !target.destroyed ? scenario.report('ended') : undefined),
  destroy: (target, scenario) => target.destroy(scenario.chance(50) ? new Error('destroyed') : undefined),
  destroyAny: (target) => stream.destroy(target),
  finished(target, scenario) {
    const options = scenario.pick([{}, {}, { readable: false }, { writable: false }, { error: false }]);
    stream.finished(target, options, scenario.report(`${target.id} finished ${JSON.stringify(options)}`));
  },
};
const READ_CALLS = 'push push push pushEnd unshift read read readSome readSome pause resume resume setEncoding onData onData onReadable stopListening pipe pipe pipe unpipe iterate pipeline'.split(' ');
const WRITE_CALLS = 'pump write write write write writeWithCallback writeWithCallback writeWithSameCallback writeWithSameCallback cork uncork uncork end'.split(' ');

async function main([first = 0, count = 120], isOneSeed) {
  let scenario;
  process.on('uncaughtException', (error) => scenario.log('uncaught', error));
  for (let seed = first; seed < first + (isOneSeed ? 1 : count); seed++) {
    scenario = new Scenario(seed);
    const trace = (await scenario.run()).join('\n');
    console.log(isOneSeed ? trace : `seed ${seed}: ${createHash('sha1').update(trace).digest('hex').slice(0, 12)}`);
  }
}
main(process.argv.slice(2).map(Number), process.argv.length === 3);
