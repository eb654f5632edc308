// Walks a value and prints it, keeping track of depth, indentation and cycles.

import { kindOf, ownKeys, proxyParts, stringWidth } from 'native:util';
import { layOut } from './layout.js';
import { classNameOf, isLanguagePrototype, tagOf } from './naming.js';
import { listOutline, objectHeading, outlineOf } from './outline.js';
import { keyText, primitiveText } from './primitives.js';

export const CUSTOM = Symbol.for('nodejs.util.inspect.custom');

/** Once this many characters have been laid out, counting each enclosing level, no more objects are opened. */
const WORK_LIMIT = 2 ** 28;
/** How far up the prototype chain `showHidden` looks. */
const PROTOTYPES_SHOWN = 3;

const { getOwnPropertyDescriptor, getPrototypeOf, hasOwn } = Object;

const isPrimitive = (value) => (typeof value === 'object' ? value === null : typeof value !== 'function');

const isStackOverflow = (error) => error?.name === 'RangeError' && /call stack size/.test(error.message);

export class Printer {
  constructor(options, inspect) {
    this.options = options;
    this.inspect = inspect;
    this.maxLevel = options.depth ?? Infinity;
    this.indent = 0;
    /** The objects that enclose the one being printed. */
    this.ancestors = [];
    /** The objects that were found inside themselves, in the order of their numbers. */
    this.cycles = [];
    /** The level of the object that was opened last. */
    this.lastLevel = 0;
    this.work = 0;
    /** Off while the buffer behind a typed array is shown, since its bytes have been already. */
    this.showsBytes = true;
  }

  isTooDeep(level) {
    return level > this.maxLevel;
  }

  /** @param {number} level How many objects enclose `value`. */
  print(value, level) {
    if (isPrimitive(value)) return primitiveText(value, this.options, this.indent);
    let object = value;
    let kind = kindOf(object);
    for (; kind === 'Proxy'; kind = kindOf(object)) {
      const parts = proxyParts(object);
      if (parts === null) return this.options.stylize('<Revoked Proxy>', 'special');
      if (this.options.showProxy) return this.proxy(parts, level);
      object = parts[0];
    }
    const custom = this.options.customInspect ? object[CUSTOM] : undefined;
    if (typeof custom === 'function' && custom !== this.inspect) {
      const text = this.customText(custom, value, object, level);
      if (text !== undefined) return text;
    }
    if (!this.ancestors.includes(object)) return this.object(object, kind, level);
    if (!this.cycles.includes(object)) this.cycles.push(object);
    return this.options.stylize(`[Circular *${this.cycles.indexOf(object) + 1}]`, 'special');
  }

  /** Prints a value that an object holds. */
  nested(value, level, step = 2) {
    this.indent += step;
    const text = this.print(value, level);
    this.indent -= step;
    return text;
  }

  pair(entry, level) {
    return `${this.nested(entry[0], level)} => ${this.nested(entry[1], level)}`;
  }

  layOut(entries, outline, level) {
    return layOut(entries, outline, this.options, this.indent, this.lastLevel - level);
  }

  proxy(parts, level) {
    if (this.isTooDeep(level)) return this.options.stylize('Proxy [Array]', 'special');
    const entries = parts.map((part) => this.nested(part, level + 1));
    return this.layOut(entries, listOutline('Proxy [', parts, []), level + 1);
  }

  /** @returns {string | undefined} Nothing when the object is to be printed in the usual way. */
  customText(custom, receiver, object, level) {
    // The method is meant for instances, and not for the prototype that holds it.
    if (getOwnPropertyDescriptor(object, 'constructor')?.value?.prototype === object) return undefined;
    const depth = this.options.depth === null ? null : this.maxLevel - level;
    const result = custom.call(receiver, depth, { ...this.options }, this.inspect);
    if (result === receiver) return undefined;
    if (typeof result !== 'string') return this.print(result, level);
    return this.indent === 0 ? result : result.replaceAll('\n', `\n${' '.repeat(this.indent)}`);
  }

  object(object, kind, level) {
    const { options, indent } = this;
    const identity = { name: classNameOf(object, this, level), tag: tagOf(object, options.showHidden) };
    const outline = outlineOf(this, object, kind, identity, level);
    const inherited = options.showHidden && !this.isTooDeep(level) ? inheritedProperties(object) : undefined;
    const isBare = outline.contents === undefined && outline.keys.length === 0 && !inherited?.length;
    if (isBare || (kind === 'RegExp' && this.isTooDeep(level))) {
      if (outline.label === '') return outline.open + outline.close;
      return outline.style === undefined ? outline.label : options.stylize(outline.label, outline.style);
    }
    if (this.isTooDeep(level)) {
      const title = objectHeading(object, identity);
      return options.stylize(identity.name === null ? title : `[${title}]`, 'special');
    }

    const depth = this.ancestors.push(object) - 1;
    this.lastLevel = level;
    let entries;
    try {
      entries = this.entries(object, outline, inherited, level + 1);
    } catch (error) {
      if (!isStackOverflow(error)) throw error;
      this.indent = indent;
      const reason = 'Inspection interrupted prematurely. Maximum call stack size exceeded.';
      return options.stylize(`[${objectHeading(object, identity)}: ${reason}]`, 'special');
    } finally {
      this.ancestors.length = depth;
    }
    if (this.cycles.length > 0) this.markCycle(object, outline);
    const text = this.layOut(entries, outline, level);
    // Deep nesting would otherwise keep a copy of the text for each level until the next collection.
    entries.length = 0;
    this.work += text.length;
    if (this.work > WORK_LIMIT) this.maxLevel = -1;
    return text;
  }

  markCycle(object, outline) {
    const number = this.cycles.indexOf(object) + 1;
    if (number === 0) return;
    const mark = this.options.stylize(`<ref *${number}>`, 'special');
    if (this.options.compact === true) outline.open = `${mark} ${outline.open}`;
    else outline.label = outline.label === '' ? mark : `${mark} ${outline.label}`;
  }

  entries(object, { contents, keys, list }, inherited, level) {
    const { sorted, colors } = this.options;
    const entries = contents === undefined ? [] : contents(this, object, level);
    const fixed = list === undefined ? 0 : entries.length;
    for (let i = 0; i < keys.length; i++) {
      const key = keys[i];
      const descriptor = getOwnPropertyDescriptor(object, key) ?? { value: object[key], enumerable: true };
      entries.push(this.property(object, key, descriptor, level, list !== undefined));
    }
    if (inherited !== undefined) {
      for (const [key, descriptor] of inherited) {
        const text = this.property(object, key, descriptor, level);
        entries.push(colors ? `\x1b[2m${text}\x1b[22m` : text);
      }
    }
    if (!sorted) return entries;
    const tail = entries.splice(fixed).sort(sorted === true ? undefined : sorted);
    return entries.concat(tail);
  }

  property(owner, key, descriptor, level, isInList = false) {
    const { compact, breakLength, stylize } = this.options;
    const isDense = compact === true && !isInList && descriptor.value !== undefined;
    const text = this.propertyValue(owner, descriptor, level, isDense ? 3 : 2);
    const gap = isDense && stringWidth(text) > breakLength ? `\n${' '.repeat(this.indent + 3)}` : ' ';
    return `${keyText(key, descriptor.enumerable, stylize)}:${gap}${text}`;
  }

  propertyValue(owner, { value, get, set }, level, step) {
    if (get === undefined && set === undefined) return this.nested(value, level, step);
    const { getters, stylize } = this.options;
    const role = get === undefined ? 'Setter' : set === undefined ? 'Getter' : 'Getter/Setter';
    const isRead = get !== undefined && (getters === true || getters === (set === undefined ? 'get' : 'set'));
    if (!isRead) return stylize(`[${role}]`, 'special');
    let text;
    try {
      const result = get.call(owner);
      text = this.nested(result, level);
      if (!isPrimitive(result)) return `${stylize(`[${role}]`, 'special')} ${text}`;
    } catch (error) {
      text = `<Inspection threw (${error?.message})>`;
    }
    return `${stylize(`[${role}:`, 'special')} ${text}${stylize(']', 'special')}`;
  }
}

/** The data and accessors that `object` gets from prototypes that a script made, as `[key, descriptor]`. */
function inheritedProperties(object) {
  const found = new Map();
  let prototype = getPrototypeOf(object);
  for (
    let count = 0;
    count < PROTOTYPES_SHOWN && prototype !== null && !isLanguagePrototype(prototype);
    count++
  ) {
    for (const key of ownKeys(prototype, true)) {
      if (key === 'constructor' || hasOwn(object, key) || found.has(key)) continue;
      found.set(key, getOwnPropertyDescriptor(prototype, key));
    }
    prototype = getPrototypeOf(prototype);
  }
  return [...found].filter(([, descriptor]) => typeof descriptor.value !== 'function');
}
