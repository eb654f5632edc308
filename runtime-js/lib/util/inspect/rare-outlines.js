// Outlines of binary data, dates, promises, iterators, weak collections and wrapped primitives.

import { externalAddress, namedKeys, ownKeys, previewIterator, promiseState, weakEntries } from 'native:util';
import { typedArrayLength, typedArrayName, unbox } from '../types/slots.js';
import { heading } from './naming.js';
import { Outline, container, labelled, limitedItems, listOutline } from './outline.js';
import { counted, primitiveText } from './primitives.js';

const TYPED_ARRAY_FIELDS = ['BYTES_PER_ELEMENT', 'length', 'byteLength', 'byteOffset', 'buffer'];

/** Shows inherited accessors as if they were hidden properties. */
function fields(printer, object, names, level) {
  return names.map(
    (name) => `${printer.options.stylize(`[${name}]`, 'string')}: ${printer.nested(object[name], level)}`,
  );
}

function typedArrayItems(printer, array, level) {
  const items = Uint8Array.prototype.values.call(typedArrayLength(array) > 0 ? array : new Uint8Array());
  const entries = limitedItems(printer, items, typedArrayLength(array), (item) => printer.print(item, level));
  if (!printer.options.showHidden) return entries;
  printer.showsBytes = false;
  try {
    return entries.concat(fields(printer, array, TYPED_ARRAY_FIELDS, level));
  } finally {
    printer.showsBytes = true;
  }
}

function bytesText(printer, buffer) {
  const { stylize, maxArrayLength } = printer.options;
  if (buffer.detached) return stylize('(detached)', 'special');
  const bytes = new Uint8Array(buffer);
  const words = Array.from(bytes.subarray(0, Math.max(maxArrayLength, 0)), (byte) =>
    byte.toString(16).padStart(2, '0'),
  );
  const rest = bytes.length - words.length;
  const note = rest > 0 ? ` ... ${counted(rest, 'more byte')}` : '';
  return `${stylize('[Uint8Contents]', 'special')}: <${words.join(' ')}${note}>`;
}

function bufferContents(printer, buffer, level) {
  const size = fields(printer, buffer, ['byteLength'], level);
  return printer.showsBytes ? [bytesText(printer, buffer), ...size] : size;
}

function viewContents(printer, view, level) {
  const { buffer } = view;
  const readable = buffer?.detached ? { byteLength: 0, buffer } : view;
  return fields(printer, readable, ['byteLength', 'byteOffset', 'buffer'], level);
}

function promiseContents(printer, promise, level) {
  const { stylize } = printer.options;
  const [state, result] = promiseState(promise);
  if (state === 'pending') return [stylize('<pending>', 'special')];
  const text = printer.nested(result, level);
  return [state === 'rejected' ? `${stylize('<rejected>', 'special')} ${text}` : text];
}

function weakContents(printer, collection, kind, level) {
  const { showHidden, stylize, maxArrayLength } = printer.options;
  if (!showHidden) return [stylize('<items unknown>', 'special')];
  const items = weakEntries(collection);
  const printItem = (item) => (kind === 'WeakMap' ? printer.pair(item, level) : printer.nested(item, level));
  const entries = limitedItems(printer, items, items.length, printItem);
  // The engine's order means nothing.
  const note = items.length > maxArrayLength ? entries.splice(-1) : [];
  return entries.sort().concat(note);
}

function iteratorOutline(iterator, kind, { tag }, keys) {
  const [items, yieldsPairs] = previewIterator(iterator);
  const family = kind.slice(0, 3);
  const custom = tag === '' || tag === `${family} Iterator` ? '' : `[${tag}] `;
  const open = `${custom}[${family} ${yieldsPairs ? 'Entries' : 'Iterator'}] {`;
  return container(open, keys, (printer, _, level) =>
    limitedItems(printer, items, items.length, (item) => {
      if (!yieldsPairs) return printer.nested(item, level);
      const parts = item.map((part) => printer.nested(part, level));
      return printer.layOut(parts, listOutline('[', item, []), level);
    }),
  );
}

function boxedOutline(printer, box, kind, { name, tag }, keys) {
  const lineage = name === kind ? '' : ` (${name ?? 'null prototype'})`;
  const text = primitiveText(unbox(box, kind), { ...printer.options, stylize: String }, printer.indent);
  const label = `[${kind}${lineage}: ${text}]${tag === '' || tag === name ? '' : ` [${tag}]`}`;
  return labelled(label, keys, kind.toLowerCase());
}

function dateText(date) {
  const isValid = !Number.isNaN(Date.prototype.getTime.call(date));
  return isValid ? Date.prototype.toISOString.call(date) : 'Invalid Date';
}

function literalOutline(text, kind, identity, keys) {
  const title = heading(identity, kind);
  return labelled(title === kind ? text : `${title} ${text}`, keys, kind.toLowerCase());
}

function moduleExports(printer, namespace, level) {
  return ownKeys(namespace, true)
    .filter((key) => typeof key === 'string')
    .map((key) => {
      let value;
      try {
        value = namespace[key];
      } catch {
        const marker = printer.options.stylize('<uninitialized>', 'special');
        value = { [printer.inspect.custom]: () => marker };
      }
      return printer.property(namespace, key, { value, enumerable: true }, level);
    });
}

/** For the kinds whose own keys cannot simply be listed. */
export function indexedOutline(printer, object, kind, identity) {
  const { showHidden } = printer.options;
  if (kind === 'Module') {
    return container(`${heading(identity, kind)} {`, showHidden ? [Symbol.toStringTag] : [], moduleExports);
  }
  const keys = namedKeys(object, showHidden);
  if (kind === 'String') {
    // Indices come first among the keys, and those of the characters are not shown.
    const indices = Object.keys(object).filter((key) => !keys.includes(key));
    return boxedOutline(printer, object, kind, identity, [...indices.slice(object.length), ...keys]);
  }
  const length = typedArrayLength(object);
  const open = `${heading(identity, typedArrayName(object), `(${length})`)} [`;
  return listOutline(open, object, keys, length > 0 || showHidden ? typedArrayItems : undefined);
}

/** @returns {Outline | undefined} Nothing for a kind that looks like any other object. */
export function rareOutline(printer, object, kind, identity, keys) {
  const holding = (contents) => container(`${heading(identity, kind)} {`, keys, contents);
  switch (kind) {
    case 'Date':
      return literalOutline(dateText(object), kind, identity, keys);
    case 'RegExp':
      return literalOutline(
        RegExp.prototype.toString.call(identity.name === null ? new RegExp(object) : object),
        kind,
        identity,
        keys,
      );
    case 'External':
      return labelled(`[External: ${externalAddress(object)}]`, [], 'special');
    case 'Promise':
      return holding(promiseContents);
    case 'ArrayBuffer':
    case 'SharedArrayBuffer':
      return holding(bufferContents);
    case 'DataView':
      return holding(viewContents);
    case 'WeakMap':
    case 'WeakSet':
      return holding((_, collection, level) => weakContents(printer, collection, kind, level));
    case 'MapIterator':
    case 'SetIterator':
      return iteratorOutline(object, kind, identity, keys);
    case 'Arguments':
      return new Outline('[Arguments] {', keys);
    case 'Number':
    case 'Boolean':
    case 'BigInt':
    case 'Symbol':
      return boxedOutline(printer, object, kind, identity, keys);
  }
}
