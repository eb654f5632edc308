// Deep comparison: loose, strict, and partial, where `expected` need only be contained in `actual`.

import { load } from 'native:loader';
import { indexKeys, kindOf, namedKeys, ownKeys, proxyParts, sameBytes } from 'native:util';
import { cryptoKeys, keyObjects, urls } from '../util/types/brands.js';
import { isWrapperKind, typedArrayName, unbox } from '../util/types/slots.js';

const { getPrototypeOf, hasOwn } = Object;
const { propertyIsEnumerable: isEnumerable, toString: tagString } = Object.prototype;

const isObject = (value) => typeof value === 'object' && value !== null;
const isString = (key) => typeof key === 'string';

/** A proxy is compared through its traps, so only an array behind it keeps its kind. */
function comparedKind(value) {
  const kind = kindOf(value);
  if (kind === 'Proxy') return proxyParts(value) !== null && Array.isArray(value) ? 'Array' : 'Object';
  // A namespace equals a plain object with the same tag and properties.
  if (kind === 'Module') return 'Object';
  return kind === 'Object' && value instanceof Error ? 'Error' : kind;
}

function haveSameClass(a, b) {
  if (getPrototypeOf(a) === getPrototypeOf(b)) return true;
  return a.constructor !== undefined && !hasOwn(a, 'constructor') && a.constructor === b.constructor;
}

/** Whether each of `wanted` matches one of `items`, in order. */
function isSubsequence(items, wanted, matches) {
  let next = 0;
  for (let i = 0; next < wanted.length && wanted.length - next <= items.length - i; i++) {
    if (matches(items[i], wanted[next])) next++;
  }
  return next === wanted.length;
}

const bytesOf = (data) =>
  ArrayBuffer.isView(data)
    ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength)
    : new Uint8Array(data);

class Comparison {
  constructor({ loose = false, partial = false, prototypes = false }) {
    this.loose = loose;
    this.partial = partial;
    this.prototypes = prototypes;
    this.actualPath = [];
    this.expectedPath = [];
  }

  equal(a, b) {
    if (Object.is(a, b)) return true;
    if (!isObject(a) || !isObject(b)) {
      // biome-ignore lint/suspicious/noDoubleEquals: this is what loose equality means
      return this.loose && !isObject(a) && !isObject(b) && a == b;
    }
    const kind = comparedKind(a);
    // On Node only the first value can make a promise's identity count, and a proxy around one does not.
    const isSameKind = kind === comparedKind(b) || (kind === 'Object' && kindOf(b) === 'Promise');
    if (!isSameKind || tagString.call(a) !== tagString.call(b)) return false;
    if (this.prototypes && !haveSameClass(a, b)) return false;

    const { actualPath, expectedPath } = this;
    const actualLoops = actualPath.includes(a);
    const expectedLoops = expectedPath.includes(b);
    if (actualLoops || expectedLoops) return actualLoops && expectedLoops;
    actualPath.push(a);
    expectedPath.push(b);
    const result = this.sameContents(a, b, kind) && this.sameProperties(a, b, kind);
    actualPath.pop();
    expectedPath.pop();
    return result;
  }

  sameProperties(a, b, kind) {
    const listKeys = kind === 'Array' || kind === 'TypedArray' ? namedKeys : ownKeys;
    let ours = listKeys(a, false);
    let theirs = listKeys(b, false);
    if (this.loose) {
      ours = ours.filter(isString);
      theirs = theirs.filter(isString);
    }
    if (!this.partial && ours.length !== theirs.length) return false;
    for (let i = 0; i < theirs.length; i++) {
      const key = theirs[i];
      if ((key !== ours[i] && !isEnumerable.call(a, key)) || !this.equal(a[key], b[key])) return false;
    }
    return true;
  }

  /** Compares what objects of this kind hold apart from their properties. */
  sameContents(a, b, kind) {
    switch (kind) {
      case 'Object':
        return this.sameHiddenState(a, b);
      case 'Array':
        return this.partial ? this.containsElements(a, b) : this.sameElements(a, b);
      case 'Date':
        return Object.is(Date.prototype.getTime.call(a), Date.prototype.getTime.call(b));
      case 'RegExp':
        return a.source === b.source && a.flags === b.flags && a.lastIndex === b.lastIndex;
      case 'Error':
        return this.sameError(a, b);
      case 'Map':
        return load('assert/collections.js').sameMaps(this, a, b);
      case 'Set':
        return load('assert/collections.js').sameSets(this, a, b);
      case 'TypedArray':
      case 'DataView':
      case 'ArrayBuffer':
      case 'SharedArrayBuffer':
        return this.sameData(a, b);
      // What these hold cannot be seen, so only the same one is known to be equal.
      case 'WeakMap':
      case 'WeakSet':
      case 'Promise':
        return false;
      default:
        return !isWrapperKind(kind) || Object.is(unbox(a, kind), unbox(b, kind));
    }
  }

  sameElements(a, b) {
    if (a.length !== b.length) return false;
    for (let i = 0; i < a.length; i++) {
      const item = a[i];
      const other = b[i];
      if ((item === undefined && !hasOwn(a, i)) || (other === undefined && !hasOwn(b, i)))
        return this.sameSparse(a, b, i);
      if (!this.equal(item, other)) return false;
    }
    return true;
  }

  sameSparse(a, b, start) {
    const indices = indexKeys(a);
    if (indices.length !== indexKeys(b).length) return false;
    return indices.every((index) => index < start || (hasOwn(b, index) && this.equal(a[index], b[index])));
  }

  containsElements(a, b) {
    return (
      a.length >= b.length && isSubsequence(indexKeys(a), indexKeys(b), (i, j) => this.equal(a[i], b[j]))
    );
  }

  sameData(a, b) {
    const type = typedArrayName(a);
    if (type !== typedArrayName(b)) return false;
    if (sameBytes(bytesOf(a), bytesOf(b))) return true;
    if (this.partial) return isSubsequence(bytesOf(a), bytesOf(b), Object.is);
    return (
      this.loose &&
      type?.startsWith('Float') === true &&
      a.length === b.length &&
      a.every((x, i) => x === b[i])
    );
  }

  sameError(a, b) {
    const isWaived = (key) => this.partial && (b[key] === undefined || (key === 'message' && b[key] === ''));
    if (!['message', 'name', 'cause', 'errors'].every((key) => isWaived(key) || this.equal(a[key], b[key])))
      return false;
    return hasOwn(a, 'cause') === hasOwn(b, 'cause') || (this.partial && hasOwn(a, 'cause'));
  }

  /** For the runtime's classes that keep their state private. */
  sameHiddenState(a, b) {
    if (urls.has(a) || urls.has(b)) return urls.has(a) && urls.has(b) && a.href === b.href;
    if (keyObjects.has(a) || keyObjects.has(b)) return keyObjects.has(a) && keyObjects.has(b) && a.equals(b);
    if (!cryptoKeys.has(a) && !cryptoKeys.has(b)) return true;
    const { KeyObject } = load('crypto/index.js').default;
    const state = (key) => [key.extractable, key.algorithm, key.usages, KeyObject.from(key)];
    return cryptoKeys.has(a) && cryptoKeys.has(b) && this.equal(state(a), state(b));
  }
}

export const isDeepEqual = (actual, expected) => new Comparison({ loose: true }).equal(actual, expected);

export const isDeepStrictEqual = (actual, expected, skipPrototype = false) =>
  Object.is(actual, expected) || new Comparison({ prototypes: !skipPrototype }).equal(actual, expected);

export const isPartialDeepStrictEqual = (actual, expected) =>
  new Comparison({ partial: true }).equal(actual, expected);
