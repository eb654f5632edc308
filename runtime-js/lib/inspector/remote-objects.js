// Values as a client sees them: descriptions, and ids by which it can ask for more.

import { kindOf, namedKeys, originalClassName, ownKeys, promiseState, proxyParts } from 'native:util';
import { numberText } from '../util/inspect/primitives.js';
import { typedArrayLength } from '../util/types/slots.js';
import { ProtocolError } from './errors.js';

const PREVIEW_PROPERTIES = 5;
const PREVIEW_ELEMENTS = 100;
const PREVIEW_CHARACTERS = 100;
const SUBTYPE =
  /^(Array|RegExp|Date|(Weak)?(Map|Set)|Generator|Error|Proxy|Promise|TypedArray|ArrayBuffer|DataView)$/;

const isObject = (value) => Object(value) === value;
const dataOf = (object, key) =>
  object === null ? undefined : Object.getOwnPropertyDescriptor(object, key)?.value;

function classNameOf(object, kind) {
  if (kind === 'Proxy') return 'Object';
  const name = dataOf(dataOf(Object.getPrototypeOf(object), 'constructor') ?? null, 'name');
  return typeof name === 'string' && name !== '' ? name : originalClassName(object);
}

function descriptionOf(object, kind, className) {
  if (kind === 'Function') return Function.prototype.toString.call(object);
  if (kind === 'Array') return `${className}(${object.length})`;
  if (kind === 'TypedArray') return `${className}(${typedArrayLength(object)})`;
  if (kind === 'Map' || kind === 'Set') return `${className}(${object.size})`;
  if (kind === 'Error') return `${object.stack ?? className}`;
  if (kind === 'Date') return Date.prototype.toString.call(object);
  if (kind === 'RegExp') return RegExp.prototype.toString.call(object);
  return kind === 'Proxy' ? 'Proxy(Object)' : className;
}

function describePrimitive(value) {
  const type = typeof value;
  if (value === null) return { type, subtype: 'null', value };
  if (type === 'symbol') return { type, description: String(value) };
  if (type !== 'number' && type !== 'bigint') return value === undefined ? { type } : { type, value };
  const description = numberText(value, false);
  const fitsJson = Number.isFinite(value) && description !== '-0';
  return fitsJson ? { type, value, description } : { type, unserializableValue: description, description };
}

function describe(value) {
  if (!isObject(value)) return describePrimitive(value);
  const kind = kindOf(value);
  const className = classNameOf(value, kind);
  const subtype = SUBTYPE.test(kind) ? { subtype: kind.toLowerCase() } : undefined;
  return { type: typeof value, ...subtype, className, description: descriptionOf(value, kind, className) };
}

/** The first few properties, which a console shows before the object is opened. */
function previewOf(object, { type, subtype, description }) {
  const isList = subtype === 'array' || subtype === 'typedarray';
  const limit = isList ? PREVIEW_ELEMENTS : PREVIEW_PROPERTIES;
  const keys = isList
    ? Array.from({ length: Math.min(object.length, limit + 1) }, (_, index) => index)
    : ownKeys(object, false);
  const properties = keys.slice(0, limit).flatMap((key) => {
    const descriptor = Object.getOwnPropertyDescriptor(object, key);
    if (descriptor === undefined) return [];
    if (!('value' in descriptor)) return { name: String(key), type: 'accessor' };
    const inner = describe(descriptor.value);
    const text = inner.type === 'function' ? '' : (inner.description ?? String(inner.value));
    return {
      name: String(key),
      type: inner.type,
      subtype: inner.subtype,
      value: text.slice(0, PREVIEW_CHARACTERS),
    };
  });
  return { type, subtype, description, overflow: keys.length > limit, properties };
}

function internalSlots(object) {
  const kind = kindOf(object);
  if (kind === 'Proxy') {
    const [Target, Handler] = proxyParts(object) ?? [null, null];
    return { Handler, Target };
  }
  const slots = Object.getPrototypeOf(object) === null ? {} : { Prototype: Object.getPrototypeOf(object) };
  if (kind === 'Promise') [slots.PromiseState, slots.PromiseResult] = promiseState(object);
  if (kind === 'Map') slots.Entries = Array.from(object, ([key, value]) => ({ key, value }));
  if (kind === 'Set') slots.Entries = Array.from(object, (value) => ({ value }));
  return slots;
}

/** The values that one client holds. */
export class RemoteObjects {
  #held = new Map();
  #lastId = 0;

  /** A `Runtime.RemoteObject`. */
  wrap(value, { objectGroup, returnByValue, generatePreview }) {
    const remote = describe(value);
    if (!isObject(value) && typeof value !== 'symbol') return remote;
    if (returnByValue) return { type: remote.type, value: toJson(value) };
    remote.objectId = `${++this.#lastId}`;
    this.#held.set(remote.objectId, { value, objectGroup });
    if (generatePreview && remote.type === 'object' && remote.subtype !== 'proxy')
      remote.preview = previewOf(value, remote);
    return remote;
  }

  find(objectId) {
    if (!this.#held.has(objectId)) throw new ProtocolError('Could not find object with given id');
    return this.#held.get(objectId);
  }

  /** The value of a `Runtime.CallArgument`. */
  unwrap({ objectId, unserializableValue: text, value }) {
    if (objectId !== undefined) return this.find(objectId).value;
    if (text === undefined) return value;
    return text.endsWith('n') ? BigInt(text.slice(0, -1)) : Number(text);
  }

  release(objectId) {
    this.#held.delete(objectId);
  }

  releaseGroup(group) {
    for (const [objectId, { objectGroup }] of this.#held) {
      if (objectGroup === group) this.#held.delete(objectId);
    }
  }

  /** The result of `Runtime.getProperties`. It calls no getter and no trap. */
  properties({ objectId, ownProperties, accessorPropertiesOnly, nonIndexedPropertiesOnly, generatePreview }) {
    const { value: object, objectGroup } = this.find(objectId);
    if (!isObject(object)) throw new ProtocolError('Value with given id is not an object');
    const wrap = (value) => this.wrap(value, { objectGroup, generatePreview });
    const found = new Map();
    for (
      let owner = object;
      owner !== null && kindOf(owner) !== 'Proxy';
      owner = ownProperties ? null : Object.getPrototypeOf(owner)
    ) {
      for (const key of (nonIndexedPropertiesOnly ? namedKeys : ownKeys)(owner, true)) {
        const descriptor = Object.getOwnPropertyDescriptor(owner, key);
        if (found.has(key) || (accessorPropertiesOnly && 'value' in descriptor)) continue;
        for (const part of ['value', 'get', 'set']) {
          if (part in descriptor) descriptor[part] = wrap(descriptor[part]);
        }
        found.set(key, {
          name: String(key),
          ...descriptor,
          isOwn: owner === object,
          symbol: typeof key === 'symbol' ? wrap(key) : undefined,
        });
      }
    }
    const slots = accessorPropertiesOnly ? [] : Object.entries(internalSlots(object));
    return {
      result: [...found.values()],
      internalProperties: slots.map(([name, value]) => ({ name: `[[${name}]]`, value: wrap(value) })),
    };
  }
}

function toJson(value) {
  try {
    return JSON.parse(JSON.stringify(value) ?? '{}');
  } catch {
    throw new ProtocolError("Object couldn't be returned by value");
  }
}
