// What a client shows of a value before it is opened. Nothing here calls a getter or a trap.

import * as native from 'native:protocol';

const PREVIEW_PROPERTIES = 5;
const PREVIEW_ELEMENTS = 100;
const PREVIEW_CHARACTERS = 100;
const SUBTYPES = {
  __proto__: null,
  Arguments: 'array',
  MapIterator: 'iterator',
  SetIterator: 'iterator',
  SharedArrayBuffer: 'arraybuffer',
};
const OWN_SUBTYPE =
  /^(Array|RegExp|Date|(Weak)?(Map|Set)|Generator|Error|Proxy|Promise|TypedArray|ArrayBuffer|DataView)$/;

/** The accessors of builtins that a preview reads, by the kind of object. */
const PREVIEWED_ACCESSORS = {
  __proto__: null,
  Map: [Map.prototype, 'size'],
  Set: [Set.prototype, 'size'],
  TypedArray: [Int8Array.prototype, 'buffer', 'byteLength', 'byteOffset', 'length', Symbol.toStringTag],
};

/** For each object that the protocol made to stand for something, the fields of its description. */
export const disguises = new WeakMap();

export const isObject = (value) => Object(value) === value;

/** An export that has no value yet has no descriptor either. */
export function descriptorOf(object, key) {
  try {
    return Object.getOwnPropertyDescriptor(object, key);
  } catch {
    return undefined;
  }
}

/** The object and its prototypes, up to the first proxy. */
export function* chainOf(object) {
  for (
    let link = object;
    link !== null && native.kindOf(link) !== 'Proxy';
    link = Object.getPrototypeOf(link)
  )
    yield link;
}

/** Reads a builtin's own accessor, whatever the object's prototype has. */
const intrinsic = (prototype, name, object) => Reflect.get(prototype, name, object);
const lengthOf = (list) =>
  native.kindOf(list) === 'TypedArray'
    ? intrinsic(Int8Array.prototype, 'length', list)
    : descriptorOf(list, 'length')?.value;

function classNameOf(object, kind) {
  if (kind === 'Proxy') return typeof object === 'function' ? 'Function' : 'Object';
  if (kind === 'Arguments' || SUBTYPES[kind] === 'iterator') return kind;
  for (const link of chainOf(object)) {
    const tag = descriptorOf(link, Symbol.toStringTag)?.value;
    if (typeof tag === 'string') return tag;
    const maker = link === object ? undefined : descriptorOf(link, 'constructor')?.value;
    const name = native.kindOf(maker) === 'Function' ? descriptorOf(maker, 'name')?.value : undefined;
    if (name === 'Object' && kind === 'Array') return kind;
    if (typeof name === 'string' && name !== '') return name;
  }
  return native.originalClassName(object);
}

function errorText(error, className) {
  const [stack, message] = ['stack', 'message'].map((key) => descriptorOf(error, key)?.value);
  if (typeof stack === 'string') return stack;
  return typeof message === 'string' && message !== '' ? `${className}: ${message}` : className;
}

function descriptionOf(object, kind, className) {
  switch (kind) {
    case 'Function':
      return Function.prototype.toString.call(object);
    case 'Array':
    case 'Arguments':
    case 'TypedArray':
      return `${className}(${Number(lengthOf(object))})`;
    case 'Map':
    case 'Set':
      return `${className}(${intrinsic(globalThis[kind].prototype, 'size', object)})`;
    case 'ArrayBuffer':
    case 'SharedArrayBuffer':
      return `${className}(${intrinsic(globalThis[kind].prototype, 'byteLength', object)})`;
    case 'Error':
      return errorText(object, className);
    case 'Date':
      return Date.prototype.toString.call(object);
    case 'RegExp':
      return String(new RegExp(object));
    case 'Proxy': {
      const [target] = native.proxyParts(object) ?? [];
      return target ? `Proxy(${classNameOf(target, native.kindOf(target))})` : 'Proxy';
    }
    default:
      return className;
  }
}

function describePrimitive(value) {
  const type = typeof value;
  if (value === null) return { type, subtype: 'null', value };
  if (type === 'symbol') return { type, description: String(value) };
  if (type !== 'number' && type !== 'bigint') return value === undefined ? { type } : { type, value };
  const description = Object.is(value, -0) ? '-0' : `${value}${type === 'bigint' ? 'n' : ''}`;
  const fitsJson = Number.isFinite(value) && description !== '-0';
  return fitsJson ? { type, value, description } : { type, unserializableValue: description, description };
}

/** A `Runtime.RemoteObject` without its id. */
export function describe(value) {
  if (!isObject(value)) return describePrimitive(value);
  const kind = native.kindOf(value);
  const className = classNameOf(value, kind);
  const subtype = SUBTYPES[kind] ?? (OWN_SUBTYPE.test(kind) ? kind.toLowerCase() : undefined);
  const description = descriptionOf(value, kind, className);
  const type = kind === 'Proxy' ? 'object' : typeof value;
  return { type, subtype, className, description, ...disguises.get(value) };
}

/** The first `limit` entries of a collection or its iterator, as `{ key, value }` or `{ value }`. */
export function entriesOf(object, limit = Infinity) {
  const [asPair, asMember] = [([key, value]) => ({ key, value }), (value) => ({ value })];
  switch (native.kindOf(object)) {
    case 'Map':
      return Map.prototype.entries.call(object).take(limit).map(asPair).toArray();
    case 'Set':
      return Set.prototype.values.call(object).take(limit).map(asMember).toArray();
    case 'WeakMap':
      return native.weakEntries(object).slice(0, limit).map(asPair);
    case 'WeakSet':
      return native.weakEntries(object).slice(0, limit).map(asMember);
    case 'MapIterator':
    case 'SetIterator': {
      const [items, arePairs] = native.previewIterator(object);
      return items.slice(0, limit).map(arePairs ? asPair : asMember);
    }
    default:
      return undefined;
  }
}

/** The internal slots that a preview has too, by name. */
export function stateOf(object) {
  if (native.kindOf(object) === 'Promise') {
    const [PromiseState, PromiseResult] = native.promiseState(object);
    return { PromiseState, PromiseResult };
  }
  const PrimitiveValue = native.boxedValue(object);
  return PrimitiveValue === undefined ? {} : { PrimitiveValue };
}

function abbreviate(text) {
  const half = PREVIEW_CHARACTERS / 2;
  return text.length > PREVIEW_CHARACTERS ? `${text.slice(0, half)}…${text.slice(1 - half)}` : text;
}

function previewProperty(name, descriptor) {
  if (!('value' in descriptor)) return { name, type: 'accessor' };
  const { type, subtype, description, value } = describe(descriptor.value);
  return { name, type, value: type === 'function' ? '' : abbreviate(description ?? String(value)), subtype };
}

/** What is behind any proxies. It is `undefined` behind one that has been revoked. */
function targetOf(value) {
  let target = value;
  while (native.kindOf(target) === 'Proxy') target = native.proxyParts(target)?.[0];
  return target;
}

/** The first few properties and entries. `isNested` says that it is itself an entry. */
export function previewOf(shown, isNested = false) {
  const { type, subtype, description, value } = describe(shown);
  const preview = {
    type,
    subtype,
    description: description ?? String(value),
    overflow: false,
    properties: [],
  };
  const object = targetOf(shown);
  if (!isObject(object)) return preview;
  const kind = native.kindOf(object);
  const isList = kind === 'Array' || kind === 'Arguments' || kind === 'TypedArray';
  const limit = isList ? PREVIEW_ELEMENTS : PREVIEW_PROPERTIES;
  const indices = Array.from(
    { length: isList ? Math.min(lengthOf(object), limit + 1) : 0 },
    (_, index) => index,
  );
  const keys =
    isList || typeof native.boxedValue(object) === 'string'
      ? [...indices, ...native.namedKeys(object, true).filter((key) => key !== 'length')]
      : native.ownKeys(object, true);
  const [prototype, ...accessors] = PREVIEWED_ACCESSORS[kind] ?? [];
  const members = [
    ...Object.entries(stateOf(object)).map(([name, value]) => [`[[${name}]]`, { value }]),
    ...native.privateFields(object).map(([name, value]) => [name, { value }]),
    ...keys.slice(0, limit + 1).map((key) => [String(key), descriptorOf(object, key)]),
    ...accessors.map((key) => [String(key), { value: intrinsic(prototype, key, object) }]),
  ].filter(([, descriptor]) => descriptor !== undefined);
  preview.properties = members.slice(0, limit).map((member) => previewProperty(...member));
  const entries = isNested ? undefined : entriesOf(object, PREVIEW_PROPERTIES + 1);
  preview.overflow = members.length > limit || entries?.length > PREVIEW_PROPERTIES;
  preview.entries = entries
    ?.slice(0, PREVIEW_PROPERTIES)
    .map((entry) =>
      Object.fromEntries(Object.entries(entry).map(([part, it]) => [part, previewOf(it, true)])),
    );
  return preview;
}

/** A client draws `console.table` from a preview of each row. */
export function addRowPreviews(preview, table) {
  const rows = targetOf(table);
  for (const property of preview.properties) {
    const row = descriptorOf(rows, property.name)?.value;
    if (isObject(row)) property.valuePreview = previewOf(row, true);
  }
}
