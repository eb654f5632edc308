// `node:util/types`

import { functionKind, kindOf } from 'native:util';
import { cryptoKeys, keyObjects } from './brands.js';
import { isWrapperKind, typedArrayName } from './slots.js';

const is = (kind) => (value) => kindOf(value) === kind;
const isTyped = (name) => (value) => typedArrayName(value) === name;
const isFunction = (word) => (value) => kindOf(value) === 'Function' && functionKind(value).includes(word);

const types = {
  isArgumentsObject: is('Arguments'),
  isAsyncFunction: isFunction('Async'),
  isGeneratorFunction: isFunction('Generator'),
  isGeneratorObject: is('Generator'),
  isModuleNamespaceObject: is('Module'),
  isNativeError: is('Error'),
  isExternal: is('External'),
  isAnyArrayBuffer: (value) => kindOf(value) === 'ArrayBuffer' || kindOf(value) === 'SharedArrayBuffer',
  isArrayBufferView: ArrayBuffer.isView,
  isBoxedPrimitive: (value) => isWrapperKind(kindOf(value)),
  isKeyObject: (value) => keyObjects.has(value),
  isCryptoKey: (value) => cryptoKeys.has(value),
};

const KINDS =
  'ArrayBuffer SharedArrayBuffer DataView TypedArray Date Map MapIterator Set SetIterator WeakMap WeakSet Promise Proxy RegExp';
const ELEMENTS =
  'Uint8 Uint8Clamped Uint16 Uint32 Int8 Int16 Int32 Float16 Float32 Float64 BigInt64 BigUint64';

for (const kind of KINDS.split(' ')) types[`is${kind}`] = is(kind);
for (const kind of ['BigInt', 'Boolean', 'Number', 'String', 'Symbol']) types[`is${kind}Object`] = is(kind);
for (const element of ELEMENTS.split(' ')) types[`is${element}Array`] = isTyped(`${element}Array`);

export default types;
