import { load } from 'native:loader';
import { illegalConstructor } from '../internal/errors.js';
import { INSPECT, defineInterface } from '../internal/web-idl/interface.js';

/** Only code that has this can construct an entry. */
export const PERMIT = Symbol('permit');

export class PerformanceEntry {
  #name;
  #startTime;
  /** `entryType` and `duration`. Entries that agree in them share one, so that a long timeline is small. */
  #kind;

  constructor(permit = undefined, fields = undefined, kind = fields) {
    if (permit !== PERMIT) throw illegalConstructor();
    this.#name = fields.name;
    this.#startTime = fields.startTime;
    this.#kind = kind;
  }

  get name() {
    return this.#name;
  }

  get entryType() {
    return this.#kind.entryType;
  }

  get startTime() {
    return this.#startTime;
  }

  get duration() {
    return this.#kind.duration;
  }

  toJSON() {
    return { name: this.name, entryType: this.entryType, startTime: this.startTime, duration: this.duration };
  }

  [INSPECT](depth, options) {
    if (depth < 0) return this;
    const inner = { ...options, depth: options.depth === null ? null : options.depth - 1 };
    return `${this.constructor.name} ${load('util/inspect/index.js').inspect(this.toJSON(), inner)}`;
  }
}

/** An entry with a `detail`, as marks, measures and Node's own entries have. */
export class PerformanceNodeEntry extends PerformanceEntry {
  #detail;

  constructor(permit = undefined, fields = undefined, kind = fields) {
    super(permit, fields, kind);
    this.#detail = fields.detail;
  }

  get detail() {
    return this.#detail;
  }

  toJSON() {
    return { ...super.toJSON(), detail: this.#detail };
  }
}

defineInterface(PerformanceEntry);
