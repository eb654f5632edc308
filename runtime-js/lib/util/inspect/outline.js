// Outlines of the common kinds of object. The others are in `rare-outlines.js` and `error.js`.

import { load } from 'native:loader';
import { functionKind, indexKeys, namedKeys, originalClassName, ownKeys } from 'native:util';
import { urls } from '../types/brands.js';
import { heading } from './naming.js';
import { counted } from './primitives.js';

const { getOwnPropertyDescriptor, getPrototypeOf } = Object;
const getterOf = (Class, name) => getOwnPropertyDescriptor(Class.prototype, name).get;
const mapSize = getterOf(Map, 'size');
const setSize = getterOf(Set, 'size');
const mapEntries = Map.prototype.entries;
const setValues = Set.prototype.values;

/** Everything about how an object is shown that can be known without printing what it holds. */
export class Outline {
  constructor(open, keys) {
    /** Text that stands for the object by itself, such as `[Function: f]`. */
    this.label = '';
    /** The style of the label when nothing follows it. */
    this.style = undefined;
    this.open = open;
    this.close = '}';
    /** The properties to show. */
    this.keys = keys;
    /** Prints what comes before the properties: `(printer, object, level) => string[]`. */
    this.contents = undefined;
    /** The object, when its contents are elements whose order matters. */
    this.list = undefined;
  }
}

export function labelled(label, keys, style) {
  const outline = new Outline('{', keys);
  outline.label = label;
  outline.style = style;
  return outline;
}

export function container(open, keys, contents) {
  const outline = new Outline(open, keys);
  outline.contents = contents;
  return outline;
}

export function listOutline(open, list, keys, contents) {
  const outline = container(open, keys, contents);
  outline.close = ']';
  outline.list = list;
  return outline;
}

export const moreItems = (count) => `... ${counted(count, 'more item')}`;

/** Prints as many of the `size` items as the options allow, and says how many more there are. */
export function limitedItems(printer, items, size, printItem) {
  const entries = [];
  for (const item of items) {
    if (entries.length >= printer.options.maxArrayLength) break;
    entries.push(printItem(item));
  }
  if (size > entries.length) entries.push(moreItems(size - entries.length));
  return entries;
}

function arrayElements(printer, array, level) {
  const { maxArrayLength, stylize } = printer.options;
  const { length } = array;
  const entries = [];
  let present;
  let cursor = 0;
  let index = 0;
  while (index < length && !(entries.length >= maxArrayLength)) {
    const descriptor = getOwnPropertyDescriptor(array, index);
    if (descriptor !== undefined) {
      entries.push(printer.propertyValue(array, descriptor, level, 2));
      index++;
      continue;
    }
    // A run of holes may be billions long, so its end is looked up and not walked to.
    present ??= indexKeys(array);
    while (present[cursor] <= index) cursor++;
    const end = present[cursor] ?? length;
    entries.push(stylize(`<${counted(end - index, 'empty item')}>`, 'undefined'));
    index = end;
  }
  if (index < length) entries.push(moreItems(length - index));
  return entries;
}

function arrayOutline(array, identity, showHidden) {
  const isPlain = identity.name === 'Array' && identity.tag === '';
  const open = isPlain ? '[' : `${heading(identity, 'Array', `(${array.length})`)} [`;
  return listOutline(open, array, namedKeys(array, showHidden), array.length > 0 ? arrayElements : undefined);
}

const setItems = (printer, set, level) =>
  limitedItems(printer, setValues.call(set), setSize.call(set), (item) => printer.nested(item, level));

const mapItems = (printer, map, level) =>
  limitedItems(printer, mapEntries.call(map), mapSize.call(map), (entry) => printer.pair(entry, level));

function collectionOutline(kind, size, identity, keys, contents) {
  return container(`${heading(identity, kind, `(${size})`)} {`, keys, size > 0 ? contents : undefined);
}

function classLabel(Class, { name, tag }) {
  const words = ['class', (Object.hasOwn(Class, 'name') && Class.name) || '(anonymous)'];
  if (name !== 'Function' && name !== null) words.push(`[${name}]`);
  if (tag !== '' && tag !== name) words.push(`[${tag}]`);
  const parent = name === null ? '[null prototype]' : getPrototypeOf(Class).name;
  if (parent) words.push('extends', parent);
  return `[${words.map(String).join(' ')}]`;
}

function functionLabel(printer, fn, identity) {
  const kind = functionKind(fn);
  if (kind === 'class') return classLabel(fn, identity);
  const { name, tag } = identity;
  const ownName = typeof fn.name === 'string' ? fn.name : printer.inspect(fn.name, { depth: -1 });
  let label = `[${kind}${name === null ? ' (null prototype)' : ''}${ownName ? `: ${ownName}` : ' (anonymous)'}]`;
  if (name !== kind && name !== null) label += ` ${name}`;
  return tag === '' || tag === name ? label : `${label} [${tag}]`;
}

/** The heading of an object whose kind has no look of its own. */
export function objectHeading(object, identity) {
  if (identity.name !== null) return heading(identity);
  const original = originalClassName(object);
  return heading(identity, original === identity.tag ? 'Object' : original);
}

function hasIterator(object, identity) {
  return identity.name === null || Symbol.iterator in object;
}

/**
 * @param {string} kind From `kindOf`.
 * @param {{name: string | null, tag: string}} identity
 * @returns {Outline}
 */
export function outlineOf(printer, object, kind, identity, level) {
  const { showHidden } = printer.options;
  if (kind === 'Array' && hasIterator(object, identity)) return arrayOutline(object, identity, showHidden);
  if (kind === 'TypedArray' || kind === 'String' || kind === 'Module') {
    return load('util/inspect/rare-outlines.js').indexedOutline(printer, object, kind, identity);
  }
  const keys = ownKeys(object, showHidden);
  if (kind === 'Object' && identity.name === 'Object' && identity.tag === '') return new Outline('{', keys);
  if (urls.has(object)) return labelled(object.href, keys);
  if (kind === 'Function') return labelled(functionLabel(printer, object, identity), keys, 'special');
  if (kind === 'Map' && hasIterator(object, identity)) {
    return collectionOutline(kind, mapSize.call(object), identity, keys, mapItems);
  }
  if (kind === 'Set' && hasIterator(object, identity)) {
    return collectionOutline(kind, setSize.call(object), identity, keys, setItems);
  }
  if (kind === 'Error' || Object.prototype.isPrototypeOf.call(Error.prototype, object)) {
    return labelled(load('util/inspect/error.js').errorLabel(printer, object, identity, keys, level), keys);
  }
  const outline =
    kind === 'Object'
      ? undefined
      : load('util/inspect/rare-outlines.js').rareOutline(printer, object, kind, identity, keys);
  return outline ?? new Outline(`${objectHeading(object, identity)} {`, keys);
}
