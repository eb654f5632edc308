// The internal slots of builtin objects, read without asking the object, whose class may override anything.

import { kindOf } from 'native:util';

const getterOf = (prototype, name) => Object.getOwnPropertyDescriptor(prototype, name).get;

const SIZES = {
  Map: getterOf(Map.prototype, 'size'),
  Set: getterOf(Set.prototype, 'size'),
  TypedArray: getterOf(Object.getPrototypeOf(Uint8Array.prototype), 'length'),
};
const ENTRIES = { Map: Map.prototype.entries, Set: Set.prototype.entries };
const SOURCE = getterOf(RegExp.prototype, 'source');
const FLAGS = Object.entries({
  d: 'hasIndices',
  g: 'global',
  i: 'ignoreCase',
  m: 'multiline',
  s: 'dotAll',
  u: 'unicode',
  v: 'unicodeSets',
  y: 'sticky',
}).map(([letter, name]) => [letter, getterOf(RegExp.prototype, name)]);
const { getTime } = Date.prototype;

export const sizeOf = (collection) => SIZES[kindOf(collection)].call(collection);

export const entriesOf = (collection) => ENTRIES[kindOf(collection)].call(collection);

export const timeOf = (date) => getTime.call(date);

/** @returns {[source: string, flags: string]} */
export const patternOf = (regExp) => [
  SOURCE.call(regExp),
  FLAGS.map(([letter, isSet]) => (isSet.call(regExp) ? letter : '')).join(''),
];
