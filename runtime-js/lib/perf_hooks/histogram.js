import { load } from 'native:loader';
import { openSamples, Samples } from 'native:perf_hooks';
import { illegalConstructor, invalidArgType, invalidArgValue, outOfRange } from '../internal/errors.js';
import { kClone, kDeserialize } from '../internal/transfer.js';
import { validateInteger, validateNumber, validateObject } from '../internal/validators.js';
import { INSPECT } from '../internal/web-idl/interface.js';

/** What an empty histogram has for its least value. */
const INT64_MAX = 2n ** 63n - 1n;
const SAMPLES = Symbol('samples');

export class Histogram {
  constructor(samples = undefined) {
    if (!(samples instanceof Samples)) throw illegalConstructor();
    Object.defineProperty(this, SAMPLES, { value: samples });
  }

  get count() {
    return this[SAMPLES].count;
  }

  get exceeds() {
    return this[SAMPLES].exceeds;
  }

  get min() {
    return Number(this.minBigInt);
  }

  get max() {
    return this[SAMPLES].max;
  }

  get mean() {
    return this.count === 0 ? Number.NaN : this[SAMPLES].mean;
  }

  get stddev() {
    return this.count === 0 ? Number.NaN : this[SAMPLES].stddev;
  }

  get percentiles() {
    return new Map(this.count === 0 ? [[100, 0]] : this[SAMPLES].percentiles());
  }

  get countBigInt() {
    return BigInt(this.count);
  }

  get exceedsBigInt() {
    return BigInt(this.exceeds);
  }

  get minBigInt() {
    return this.count === 0 ? INT64_MAX : BigInt(this[SAMPLES].min);
  }

  get maxBigInt() {
    return BigInt(this.max);
  }

  get percentilesBigInt() {
    return new Map([...this.percentiles].map(([percentile, value]) => [percentile, BigInt(value)]));
  }

  percentile(percentile) {
    validateNumber(percentile, 'percentile');
    if (!(percentile > 0 && percentile <= 100)) throw outOfRange('percentile', '> 0 && <= 100', percentile);
    return this[SAMPLES].percentile(percentile);
  }

  percentileBigInt(percentile) {
    return BigInt(this.percentile(percentile));
  }

  reset() {
    this[SAMPLES].reset();
  }

  toJSON() {
    const { count, min, max, mean, exceeds, stddev } = this;
    return { count, min, max, mean, exceeds, stddev, percentiles: Object.fromEntries(this.percentiles) };
  }

  /** A clone shares the values. That of the loop's delays can only be read. */
  [kClone]() {
    const name = this instanceof RecordableHistogram ? 'RecordableHistogram' : 'Histogram';
    return { data: this[SAMPLES].send(), deserializeInfo: `perf_hooks/histogram.js:${name}` };
  }

  static [kDeserialize](parcel) {
    return new Histogram(openSamples(parcel));
  }

  [INSPECT](depth, options) {
    if (depth < 0) return `[${this.constructor.name}]`;
    const { min, max, mean, exceeds, stddev, count, percentiles } = this;
    const figures = { min, max, mean, exceeds, stddev, count, percentiles };
    return `Histogram ${load('util/inspect/index.js').inspect(figures, options)}`;
  }
}

export class RecordableHistogram extends Histogram {
  static [kDeserialize](parcel) {
    return new RecordableHistogram(openSamples(parcel));
  }

  record(value) {
    if (typeof value !== 'bigint') validateInteger(value, 'val', 1);
    else if (value < 1n || value > INT64_MAX) throw outOfRange('val', `>= 1 && <= ${INT64_MAX}`, value);
    this[SAMPLES].record(Number(value));
  }

  recordDelta() {
    this[SAMPLES].recordDelta();
  }

  add(other) {
    if (!(other instanceof RecordableHistogram)) throw invalidArgType('other', 'RecordableHistogram', other);
    this[SAMPLES].add(other[SAMPLES]);
  }
}

class ELDHistogram extends Histogram {
  #resolution;

  constructor(samples, resolution) {
    super(samples);
    this.#resolution = resolution;
  }

  enable() {
    return this[SAMPLES].startSamplingLoop(this.#resolution);
  }

  disable() {
    return this[SAMPLES].stopSamplingLoop();
  }

  [Symbol.dispose]() {
    this.disable();
  }
}

export function createHistogram(options = {}) {
  validateObject(options, 'options');
  const { lowest = 1, highest = Number.MAX_SAFE_INTEGER, figures = 3 } = options;
  if (typeof lowest !== 'bigint') validateInteger(lowest, 'options.lowest', 1);
  if (typeof highest !== 'bigint') validateInteger(highest, 'options.highest', 2 * Number(lowest));
  else if (highest < 2n * BigInt(lowest))
    throw invalidArgValue('options.highest', highest, 'is invalid', RangeError);
  validateInteger(figures, 'options.figures', 1, 5);
  return new RecordableHistogram(new Samples(Number(lowest), Number(highest), figures));
}

export function monitorEventLoopDelay(options = {}) {
  validateObject(options, 'options');
  const { resolution = 10 } = options;
  validateInteger(resolution, 'options.resolution', 1);
  const [microsecond, hour] = [1e3, 3.6e12];
  return new ELDHistogram(new Samples(microsecond, hour, 3), resolution);
}
