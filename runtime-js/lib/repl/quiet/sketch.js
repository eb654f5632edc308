// A value on one line, much as `inspect` shows it. `inspect` itself would call getters and custom methods.

import { functionKind, isPlainKey, kindOf, namedKeys, ownKeys, promiseState } from 'native:util';
import { inspect } from '../../util/inspect/index.js';
import { isOpaque, isPrimitive } from './reflect.js';
import { entriesOf, patternOf, sizeOf, timeOf } from './slots.js';

const { getOwnPropertyDescriptor, getPrototypeOf } = Object;

/** Enough to fill a line. */
const MOST_ENTRIES = 100;
const DEEPEST_LEVEL = 1;
const PRIMITIVE_OPTIONS = { colors: false, breakLength: Infinity, maxStringLength: 1000 };

const asText = (value) => (typeof value === 'string' ? value : '');
const enclose = (open, entries, close) =>
  entries.length > 0 ? `${open} ${entries.join(', ')} ${close}` : open + close;

export class Sketcher {
  #originalOf;

  constructor(originalOf) {
    this.#originalOf = originalOf;
  }

  /** The value of a data property, where a stand-in may be anywhere on the way. */
  dataOf(value, key) {
    for (let link = this.#originalOf(value); link !== null && !isOpaque(link); ) {
      const descriptor = getOwnPropertyDescriptor(link, key);
      if (descriptor) return this.#originalOf(descriptor.value);
      link = this.#originalOf(getPrototypeOf(link));
    }
  }

  sketch(given, level = 0) {
    const value = this.#originalOf(given);
    if (isPrimitive(value)) return inspect(value, PRIMITIVE_OPTIONS);
    if (isOpaque(value)) return '[Proxy]';
    const kind = kindOf(value);
    const label = this.#labelOf(value, kind, level);
    if (label !== undefined) return label;
    const name = this.#classOf(value);
    if (level > DEEPEST_LEVEL || (kind === 'Object' && this.dataOf(value, inspect.custom)))
      return `[${name}]`;
    if (kind === 'Array' || kind === 'TypedArray') return this.#list(value, kind, name, level + 1);
    if (kind === 'Map' || kind === 'Set') return this.#collection(value, kind, name, level + 1);
    if (kind === 'Promise') return this.#promise(value, name, level + 1);
    if (kind !== 'Object' && kind !== 'Module') return `[${name}]`;
    return enclose(
      name === 'Object' ? '{' : `${name} {`,
      this.#properties(value, ownKeys(value, false), level + 1),
      '}',
    );
  }

  #classOf(object) {
    if (getPrototypeOf(object) === null) return `[${kindOf(object)}: null prototype]`;
    const owner = this.dataOf(getPrototypeOf(object), 'constructor');
    return (typeof owner === 'function' && asText(this.dataOf(owner, 'name'))) || 'Object';
  }

  /** For the kinds whose contents are not shown. */
  #labelOf(object, kind, level) {
    if (kind === 'Function') {
      const [type, name] = [functionKind(object), asText(this.dataOf(object, 'name'))];
      if (name === '') return `[${type} (anonymous)]`;
      return type === 'class' ? `[class ${name}]` : `[${type}: ${name}]`;
    }
    if (kind === 'Error') {
      const parts = [asText(this.dataOf(object, 'name')), asText(this.dataOf(object, 'message'))];
      const text = parts.filter(Boolean).join(': ');
      return level === 0 ? text : `[${text}]`;
    }
    if (kind === 'Date') return new Date(timeOf(object)).toJSON() ?? 'Invalid Date';
    if (kind === 'RegExp') return `/${patternOf(object).join('/')}`;
  }

  #property({ value, get, set }, level) {
    if (get === undefined && set === undefined) return this.sketch(value, level);
    return `[${[get && 'Getter', set && 'Setter'].filter(Boolean).join('/')}]`;
  }

  #properties(object, keys, level) {
    return keys.slice(0, MOST_ENTRIES).map((key) => {
      const name = typeof key === 'string' && isPlainKey(key) ? key : inspect(key, PRIMITIVE_OPTIONS);
      return `${name}: ${this.#property(getOwnPropertyDescriptor(object, key), level)}`;
    });
  }

  #list(list, kind, name, level) {
    const length = kind === 'Array' ? list.length : sizeOf(list);
    const entries = Array.from({ length: Math.min(length, MOST_ENTRIES) }, (_, index) => {
      const descriptor = getOwnPropertyDescriptor(list, index);
      return descriptor ? this.#property(descriptor, level) : '<empty>';
    });
    if (length > MOST_ENTRIES) entries.push('...');
    entries.push(...this.#properties(list, namedKeys(list, false), level));
    return enclose(name === 'Array' ? '[' : `${name}(${length}) [`, entries, ']');
  }

  #collection(collection, kind, name, level) {
    const entries = [];
    for (const [key, value] of entriesOf(collection)) {
      const shown = this.sketch(value, level);
      if (entries.push(kind === 'Map' ? `${this.sketch(key, level)} => ${shown}` : shown) > MOST_ENTRIES)
        break;
    }
    return enclose(`${name}(${sizeOf(collection)}) {`, entries, '}');
  }

  #promise(promise, name, level) {
    const [state, value] = promiseState(promise);
    if (state === 'pending') return `${name} { <pending> }`;
    return `${name} { ${state === 'rejected' ? '<rejected> ' : ''}${this.sketch(value, level)} }`;
  }
}
