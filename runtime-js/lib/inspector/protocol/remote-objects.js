// The values that a client holds by id, and what it sees when it opens one.

import * as native from 'native:protocol';
import { ProtocolError } from '../errors.js';
import { MAIN_CONTEXT } from './contexts.js';
import {
  chainOf,
  describe,
  descriptorOf,
  disguises,
  entriesOf,
  isObject,
  previewOf,
  stateOf,
} from './descriptions.js';
import { announceScripts, isMentionable } from './scripts.js';

const MOST_NESTING = 1000;

/** For each object that stands for a scope, what brings it up to date. */
const refreshers = new WeakMap();
/** For each such object, the names of the variables whose declarations have not run yet. */
const uninitialised = new WeakMap();

function disguised(object, fields) {
  disguises.set(object, fields);
  return Object.setPrototypeOf(object, null);
}

/** An object with the variables that `read` gives, as they are whenever a client looks. */
export function scopeObject(read, fields = {}) {
  const object = disguised({}, fields);
  const refresh = () => {
    const variables = read();
    for (const [name, , value] of variables) object[name] = value;
    uninitialised.set(object, new Set(variables.flatMap(([name, hasValue]) => (hasValue ? [] : name))));
  };
  refreshers.set(object, refresh);
  return object;
}

function scopesOf(scopes) {
  const shown = scopes.filter(({ variables }) => variables.length > 0);
  const list = shown.map(({ type, name, variables }) => {
    const title = `${type[0].toUpperCase()}${type.slice(1)}`;
    const description = type === 'closure' && name ? `${title} (${name})` : title;
    return scopeObject(() => variables, { subtype: 'internal#scope', description });
  });
  return disguised(list, { subtype: 'internal#scopeList', description: `Scopes[${list.length}]` });
}

function entryObject(entry) {
  const text = (value) => (typeof value === 'string' ? `"${value}"` : previewOf(value, true).description);
  const description = 'key' in entry ? `{${text(entry.key)} => ${text(entry.value)}}` : text(entry.value);
  return disguised(entry, { subtype: 'internal#entry', description });
}

function internalSlots(object) {
  if (native.kindOf(object) === 'Proxy') {
    const [Target, Handler] = native.proxyParts(object) ?? [null, null];
    return { Handler, Target, IsRevoked: Target === null };
  }
  const slots = {};
  if (Object.getPrototypeOf(object) !== null) slots.Prototype = Object.getPrototypeOf(object);
  const [entries, bound, scopes] = [
    entriesOf(object),
    native.boundParts(object),
    native.closureScopes(object),
  ];
  if (entries) slots.Entries = disguised(entries.map(entryObject), {});
  if (bound) [slots.TargetFunction, slots.BoundThis, slots.BoundArgs] = bound;
  if (scopes) slots.Scopes = scopesOf(scopes);
  return { ...slots, ...stateOf(object) };
}

function locationSlot(object) {
  const site = native.functionSite(object);
  announceScripts();
  if (site === undefined || !isMentionable(site)) return [];
  const { scriptId, lineNumber, columnNumber } = site;
  const value = { scriptId, lineNumber, columnNumber };
  return [
    {
      name: '[[FunctionLocation]]',
      value: { type: 'object', subtype: 'internal#location', value, description: 'Object' },
    },
  ];
}

/** A builtin's getter that changes nothing, such as `size`, is shown as the value that it gives. */
function withBuiltinRead(descriptor, object, contextId) {
  const { get, set, configurable, enumerable } = descriptor;
  if (get === undefined || native.functionSite(get) !== undefined) return descriptor;
  const { ending, value } = native.invoke(get, object, [], { contextId, isPure: true });
  return ending === 'returned'
    ? { value, writable: set !== undefined, configurable, enumerable }
    : descriptor;
}

/** As V8 does, this reads own properties and ignores `toJSON`. */
function copyOf(value, depth) {
  if (depth > MOST_NESTING) throw new ProtocolError('Object reference chain is too long');
  if (typeof value === 'symbol' || typeof value === 'bigint')
    throw new ProtocolError("Object couldn't be returned by value");
  if (!isObject(value)) return value;
  const copy = (key) => copyOf(value[key], depth + 1);
  if (Array.isArray(value)) return Array.from({ length: value.length }, (_, index) => copy(index));
  return Object.fromEntries(Object.keys(value).map((key) => [key, copy(key)]));
}

/** The values that one client holds. */
export class RemoteObjects {
  #held = new Map();
  #groups = new Map();
  #lastId = 0;

  /** A `Runtime.RemoteObject`. */
  wrap(value, { objectGroup, returnByValue, generatePreview, contextId = MAIN_CONTEXT }) {
    const remote = describe(value);
    if (!isObject(value) && typeof value !== 'symbol') return remote;
    if (returnByValue) return { type: remote.type, value: copyOf(value, 0) };
    remote.objectId = `${++this.#lastId}`;
    this.#held.set(remote.objectId, { value, objectGroup, contextId });
    if (!this.#groups.has(objectGroup)) this.#groups.set(objectGroup, new Set());
    this.#groups.get(objectGroup).add(remote.objectId);
    if (generatePreview && remote.type === 'object') remote.preview = previewOf(value);
    return remote;
  }

  find(objectId) {
    if (!this.#held.has(objectId)) throw new ProtocolError('Could not find object with given id');
    const held = this.#held.get(objectId);
    refreshers.get(held.value)?.();
    return held;
  }

  /** The value of a `Runtime.CallArgument`. */
  unwrap({ objectId, unserializableValue: text, value }, contextId = MAIN_CONTEXT) {
    if (objectId !== undefined) return this.find(objectId).value;
    if (text !== undefined) return text.endsWith('n') ? BigInt(text.slice(0, -1)) : Number(text);
    if (!isObject(value)) return value;
    // It must be made of the objects of the realm that gets it.
    return native.evaluate(`(${JSON.stringify(value)})`, { contextId, isPure: true }).value;
  }

  release(objectId) {
    this.#groups.get(this.#held.get(objectId)?.objectGroup)?.delete(objectId);
    this.#held.delete(objectId);
  }

  releaseGroup(group) {
    for (const objectId of this.#groups.get(group) ?? []) this.#held.delete(objectId);
    this.#groups.delete(group);
  }

  /** The result of `Runtime.getProperties`. It calls none of a script's getters or traps. */
  properties({ objectId, ownProperties, accessorPropertiesOnly, nonIndexedPropertiesOnly, generatePreview }) {
    const { value: object, objectGroup, contextId } = this.find(objectId);
    if (!isObject(object)) throw new ProtocolError('Value with given id is not an object');
    const wrap = (value) => this.wrap(value, { objectGroup, generatePreview, contextId });
    const found = new Map();
    for (const owner of chainOf(object).take(ownProperties ? 1 : Infinity)) {
      for (const key of (nonIndexedPropertiesOnly ? native.namedKeys : native.ownKeys)(owner, true)) {
        let descriptor = descriptorOf(owner, key) ?? { value: undefined };
        if (found.has(key) || (accessorPropertiesOnly && 'value' in descriptor)) continue;
        if (owner !== object && key !== '__proto__')
          descriptor = withBuiltinRead(descriptor, object, contextId);
        if (uninitialised.get(owner)?.has(key)) delete descriptor.value;
        for (const part of ['value', 'get', 'set']) {
          if (part in descriptor) descriptor[part] = wrap(descriptor[part]);
        }
        const symbol = typeof key === 'symbol' ? wrap(key) : undefined;
        found.set(key, { name: String(key), ...descriptor, isOwn: owner === object, symbol });
      }
    }
    const result = [...found.values()];
    if (accessorPropertiesOnly) return { result };
    const wrapPlainly = (value) => this.wrap(value, { objectGroup, contextId });
    const slots = Object.entries(internalSlots(object));
    const internals = [
      ...locationSlot(object),
      ...slots.map(([name, value]) => ({ name: `[[${name}]]`, value: wrapPlainly(value) })),
    ];
    const privates = native
      .privateFields(object)
      .map(([name, value]) => ({ name, value: wrapPlainly(value) }));
    const unlessEmpty = (list) => (list.length > 0 ? list : undefined);
    return { result, internalProperties: unlessEmpty(internals), privateProperties: unlessEmpty(privates) };
  }
}
